package io.ringway.benchmarks.veth;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.util.Arrays;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/**
 * One end of the veth: a spinning NIO program that obeys lines of input and answers each with a
 * number. Messages have sockperf's header, so that it can serve sockperf too.
 */
public final class End {
  static final int PORT = 7000;
  static final int MESSAGE_BYTES = 64;

  private static final int FLAGS = Long.BYTES;
  private static final short FROM_CLIENT = 1;
  private static final short WANTS_REPLY = 2;
  private static final int MAX_SAMPLES = 1 << 21;
  private static final long LOST_NANOS = 2_000_000_000;

  /** Both ends may start a turn on one core, and the scheduler takes a while to part them. */
  private static final int MIN_SAMPLES = 1_000;

  private final DatagramChannel channel;
  private final InetSocketAddress peer;
  private final ByteBuffer buffer = ByteBuffer.allocateDirect(MESSAGE_BYTES);
  private final int[] samples = new int[MAX_SAMPLES];
  private FutureTask<Long> serving = new FutureTask<>(() -> 0L);
  private volatile boolean stopping;
  private long sequence;

  private End(DatagramChannel channel, InetSocketAddress peer) {
    this.channel = channel;
    this.peer = peer;
  }

  /** The arguments are this end's address and the other's. */
  public static void main(String[] arguments)
      throws IOException, InterruptedException, ExecutionException {
    try (DatagramChannel channel = DatagramChannel.open()) {
      channel.bind(new InetSocketAddress(arguments[0], PORT)).configureBlocking(false);
      End end = new End(channel, new InetSocketAddress(arguments[1], PORT));
      BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
      for (String line = input.readLine(); line != null; line = input.readLine()) {
        System.out.println(end.obey(line.split(" ", -1)));
      }
    }
  }

  private long obey(String[] words) throws IOException, InterruptedException, ExecutionException {
    return switch (words[0]) {
      case "ping" -> ping(System.nanoTime() + Long.parseLong(words[1]));
      case "flood" -> flood(System.nanoTime() + Long.parseLong(words[1]));
      case "serve" -> startServing();
      case "stop" -> stopServing();
      default -> throw new IllegalArgumentException(words[0]);
    };
  }

  /** Returns the median round trip in nanoseconds. */
  private long ping(long endNanos) throws IOException {
    int count = 0;
    long sent = System.nanoTime();
    while ((sent - endNanos < 0 || count < MIN_SAMPLES) && count < MAX_SAMPLES) {
      roundTrip(sent + LOST_NANOS);
      long now = System.nanoTime();
      samples[count++] = (int) (now - sent);
      sent = now;
    }
    Arrays.sort(samples, 0, count);
    return samples[count / 2];
  }

  private void roundTrip(long giveUpNanos) throws IOException {
    send(FROM_CLIENT | WANTS_REPLY);
    for (int spins = 1; !receiveReply(); spins++) {
      if (spins % 1024 == 0 && System.nanoTime() - giveUpNanos >= 0) {
        throw new IOException("datagram " + sequence + " got no reply");
      }
    }
  }

  private boolean receiveReply() throws IOException {
    return channel.receive(buffer.clear()) != null && buffer.getLong(0) == sequence;
  }

  /** Returns the number sent. */
  private long flood(long endNanos) throws IOException {
    long first = sequence;
    while (System.nanoTime() - endNanos < 0) {
      for (int i = 0; i < 16; i++) {
        send(FROM_CLIENT);
      }
    }
    return sequence - first;
  }

  private void send(int flags) throws IOException {
    channel.send(buffer.clear().putLong(0, ++sequence).putShort(FLAGS, (short) flags), peer);
  }

  private long startServing() {
    stopping = false;
    serving = new FutureTask<>(this::serve);
    Thread thread = new Thread(serving, "serve");
    thread.setDaemon(true);
    thread.start();
    return 0;
  }

  /** Returns the number received. */
  private long stopServing() throws InterruptedException, ExecutionException {
    stopping = true;
    return serving.get();
  }

  private long serve() throws IOException {
    long received = 0;
    while (!stopping) {
      received += serveOne();
    }
    return received;
  }

  private int serveOne() throws IOException {
    SocketAddress sender = channel.receive(buffer.clear());
    if (sender == null) {
      return 0;
    }
    short flags = buffer.getShort(FLAGS);
    if ((flags & WANTS_REPLY) != 0) {
      channel.send(buffer.putShort(FLAGS, (short) (flags & ~FROM_CLIENT)).flip(), sender);
    }
    return 1;
  }
}
