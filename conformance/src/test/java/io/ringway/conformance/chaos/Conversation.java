package io.ringway.conformance.chaos;

import static java.net.StandardSocketOptions.SO_LINGER;
import static java.net.StandardSocketOptions.SO_SNDBUF;
import static java.net.StandardSocketOptions.TCP_NODELAY;
import static java.nio.channels.SelectionKey.OP_READ;
import static java.nio.channels.SelectionKey.OP_WRITE;

import io.ringway.conformance.harness.Holds;
import java.io.EOFException;
import java.io.IOException;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.SplittableRandom;

/**
 * One end of a connection, which plays its part of a {@link Script} and keeps changing how. A wrong
 * or extra byte is an AssertionError. An IOException is right only if the peer was killed.
 */
final class Conversation implements AutoCloseable {
  private final SocketChannel channel;
  private final boolean client;
  private final List<Poller> pollers;
  private final SplittableRandom random;

  private Poller poller;
  private volatile Script script;
  private volatile long sent;
  private volatile long received;

  Conversation(SocketChannel channel, boolean client, List<Poller> pollers, long seed) {
    this.channel = channel;
    this.client = client;
    this.pollers = pollers;
    random = new SplittableRandom(seed);
    poller = pollers.get(0);
  }

  void sendId(long id) throws IOException, InterruptedException {
    write(ByteBuffer.allocate(Long.BYTES).putLong(0, id));
  }

  long receiveId() throws IOException, InterruptedException {
    ByteBuffer id = ByteBuffer.allocate(Long.BYTES);
    while (id.hasRemaining()) {
      if (read(id) < 0) {
        throw new EOFException("a clean end within the id");
      }
    }
    return id.getLong(0);
  }

  void play(Script played) throws IOException, InterruptedException {
    script = played;
    channel.setOption(TCP_NODELAY, true);
    if (random.nextInt(5) == 0) {
      channel.setOption(SO_SNDBUF, 64 * 1024);
    }
    boolean first = script.clientEnds() == client;
    boolean expectsReset = !first && script.end() == Script.End.RESET;
    try {
      for (Script.Turn turn : script.turns()) {
        send(turn.from(client));
        receive(turn.from(!client));
      }
      end(first);
    } catch (SocketException reset) {
      // A reset may overtake the last bytes, but the peer has read all of this end's first.
      if (!expectsReset || sent < script.totalFrom(client)) {
        throw reset;
      }
      return;
    }
    if (expectsReset) {
      throw new EOFException("a clean end in place of a reset");
    }
  }

  private void end(boolean first) throws IOException, InterruptedException {
    if (first && script.end() == Script.End.RESET) {
      channel.setOption(SO_LINGER, 0);
    } else if (!first || script.end() == Script.End.SHUTDOWN) {
      if (first) {
        channel.shutdownOutput();
      }
      if (read(ByteBuffer.allocate(1)) >= 0) {
        throw new AssertionError("an extra byte: " + this);
      }
    }
  }

  private void send(int count) throws IOException, InterruptedException {
    byte[] message = new byte[count];
    long start = sent;
    Script known = script;
    for (int i = 0; i < count; i++) {
      message[i] = known.byteAt(client, start + i);
    }
    write(ByteBuffer.wrap(message));
    sent = start + count;
  }

  private void receive(int count) throws IOException, InterruptedException {
    Script known = script;
    for (int left = count; left > 0; ) {
      ByteBuffer piece =
          ByteBuffer.allocate(random.nextBoolean() ? left : Script.size(random, left));
      int read = read(piece);
      if (read < 0) {
        throw new EOFException("a clean end with bytes missing");
      }
      long start = received;
      for (int i = 0; i < read; i++) {
        if (piece.get(i) != known.byteAt(!client, start + i)) {
          throw new AssertionError("a wrong byte at " + (start + i) + ": " + this);
        }
      }
      received = start + read;
      left -= read;
    }
  }

  private void write(ByteBuffer source) throws IOException, InterruptedException {
    while (source.hasRemaining()) {
      changeSomething();
      long written =
          random.nextInt(4) == 0
              ? channel.write(new ByteBuffer[] {ByteBuffer.allocate(0), source})
              : channel.write(source);
      if (channel.isBlocking() && written == 0) {
        throw new AssertionError("a blocking write took nothing: " + this);
      } else if (written == 0) {
        poller.await(channel, OP_WRITE);
      }
    }
  }

  /** Returns at least one byte, or -1. */
  private int read(ByteBuffer target) throws IOException, InterruptedException {
    while (true) {
      changeSomething();
      long read =
          random.nextInt(4) == 0
              ? channel.read(new ByteBuffer[] {ByteBuffer.allocate(0), target})
              : channel.read(target);
      if (read != 0) {
        return (int) read;
      }
      if (channel.isBlocking()) {
        throw new AssertionError("a blocking read returned nothing: " + this);
      }
      poller.await(channel, OP_READ);
    }
  }

  private void changeSomething() throws IOException, InterruptedException {
    switch (random.nextInt(200)) {
      case 0, 1 -> Holds.holdOnKernel(channel, true);
      case 2, 3, 4, 5, 6, 7 -> Holds.holdOnKernel(channel, false);
      case 8, 9 -> {
        leaveSelectors();
        channel.configureBlocking(true);
      }
      case 10, 11, 12, 13 -> channel.configureBlocking(false);
      case 14, 15, 16, 17 -> {
        if (random.nextBoolean()) { // Otherwise the channel is in both selectors for a while.
          leaveSelectors();
        }
        poller = pollers.get(random.nextInt(pollers.size()));
      }
      case 18 -> Thread.sleep(Script.size(random, 30));
      default -> {}
    }
  }

  private void leaveSelectors() {
    pollers.forEach(each -> each.forget(channel));
  }

  @Override
  public void close() throws IOException {
    channel.close();
    leaveSelectors();
  }

  @Override
  public String toString() {
    Script known = script;
    return "%s of %x, having sent %d and received %d, on %s"
        .formatted(
            client ? "client" : "server", known == null ? 0 : known.id(), sent, received, channel);
  }
}
