package io.ringway.conformance.udp;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.RandomAccessFile;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;

/** One non-blocking socket that sends and receives numbered datagrams, as its input tells it. */
public final class DatagramPeer {
  static final String RING_NAME = "memfd:ringway-datagrams";

  private static final int DROPS_OFFSET = 640;
  private static final int QUEUES_OFFSET = 768;
  private static final int SCRIBBLE_BYTES = 32 << 10;

  private final DatagramChannel channel = DatagramChannel.open();
  private final ByteBuffer buffer = ByteBuffer.allocateDirect(64);
  private final Map<SocketAddress, Long> lastFrom = new HashMap<>();
  private long sent;
  private long received;

  private DatagramPeer() throws IOException {
    channel.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    channel.configureBlocking(false);
  }

  public static void main(String[] arguments) throws IOException {
    DatagramPeer peer = new DatagramPeer();
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      System.out.println(peer.obey(line.split(" ", -1)));
    }
  }

  private long obey(String[] words) throws IOException {
    return switch (words[0]) {
      case "port" -> channel.socket().getLocalPort();
      case "send" -> send(Integer.parseInt(words[1]), Integer.parseInt(words[2]));
      case "buffer" -> {
        channel.socket().setReceiveBufferSize(Integer.parseInt(words[1]));
        yield channel.socket().getReceiveBufferSize();
      }
      case "drain" -> drain();
      case "drain-at-exit", "close-at-exit" -> obeyAtExit(words[0].replace("-at-exit", ""));
      case "scribble" -> scribble(QUEUES_OFFSET, SCRIBBLE_BYTES);
      case "scribble-drops" -> scribble(DROPS_OFFSET, Long.BYTES - 1);
      case "close" -> {
        channel.close();
        yield received;
      }
      default -> throw new IllegalArgumentException(words[0]);
    };
  }

  /** A shutdown hook will say that it runs, wait for the file "go", and obey the command. */
  private long obeyAtExit(String command) {
    Runnable hook =
        () -> {
          try {
            System.out.println("exiting");
            while (!Files.exists(Path.of("go"))) {
              Thread.sleep(1);
            }
            System.out.println(obey(new String[] {command}));
          } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
          }
        };
    Runtime.getRuntime().addShutdownHook(new Thread(hook));
    return received;
  }

  /** Overwrites a part of this process's one ring, as a stray native write would. */
  private static long scribble(int offset, int bytes) throws IOException {
    String ring =
        Files.readAllLines(Path.of("/proc/self/maps")).stream()
            .filter(line -> line.contains(RING_NAME))
            .findFirst()
            .orElseThrow();
    byte[] noise = new byte[bytes];
    new SplittableRandom(1).nextBytes(noise);
    try (RandomAccessFile memory = new RandomAccessFile("/proc/self/mem", "rw")) {
      memory.seek(Long.parseLong(ring.substring(0, ring.indexOf('-')), 16) + offset);
      memory.write(noise);
    }
    return noise.length;
  }

  /** Returns the total sent. */
  private long send(int port, int count) throws IOException {
    var target = new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
    for (int i = 0; i < count; i++) {
      channel.send(buffer.clear().putLong(0, sent++), target);
    }
    return sent;
  }

  /** Returns the total received. */
  private long drain() throws IOException {
    for (SocketAddress from; (from = channel.receive(buffer.clear())) != null; received++) {
      Long last = lastFrom.put(from, buffer.getLong(0));
      if (buffer.hasRemaining() || (last != null && last >= buffer.getLong(0))) {
        throw new IllegalStateException(buffer.getLong(0) + " came after " + last);
      }
    }
    return received;
  }
}
