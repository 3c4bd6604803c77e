package io.ringway.conformance.offswitch;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * Sends numbered datagrams, or echoes them, and requires each to be the next. The sender keeps a
 * window full that every path can hold, so none may be lost. The echo is the slower end, so the
 * queue towards it is never empty.
 */
final class DatagramNode implements Commands {
  private static final int WINDOW = 32;
  private static final int LONGEST_BYTES = 600;
  private static final long ECHO_NANOS = 50_000;

  private final DatagramChannel channel = DatagramChannel.open();
  private final Selector selector;
  private final ByteBuffer incoming = ByteBuffer.allocate(LONGEST_BYTES + 1);
  private final AtomicLong received = new AtomicLong();

  private DatagramNode(String host, boolean selects) throws IOException {
    channel.bind(new InetSocketAddress(host, 0));
    selector = selects ? Selector.open() : null;
    if (selects) {
      channel.configureBlocking(false).register(selector, SelectionKey.OP_READ);
    }
  }

  public static void main(String[] arguments) throws Exception {
    new DatagramNode(arguments[0], Boolean.parseBoolean(arguments[1])).serve();
  }

  @Override
  public Object obey(String[] words) throws Exception {
    switch (words[0]) {
      case "port" -> {
        return channel.socket().getLocalPort();
      }
      case "echo" -> Commands.spawn(this::echo);
      case "send" ->
          Commands.spawn(() -> sendTo(new InetSocketAddress(words[1], Integer.parseInt(words[2]))));
      case "received" -> {}
      default -> throw new IllegalArgumentException(words[0]);
    }
    return received.get();
  }

  private void echo() throws IOException {
    while (channel.isOpen()) {
      SocketAddress sender = receiveNext();
      LockSupport.parkNanos(ECHO_NANOS);
      send(incoming, sender);
    }
  }

  /** The first goes alone, since the kernel holds few while it looks for a neighbour. */
  private void sendTo(SocketAddress target) throws IOException {
    for (long next = 0; channel.isOpen(); next++) {
      send(datagram(next), target);
      if (next == 0 || next - received.get() + 1 >= WINDOW) {
        receiveNext();
      }
    }
  }

  private void send(ByteBuffer datagram, SocketAddress target) throws IOException {
    while (channel.send(datagram, target) == 0) {
      Thread.onSpinWait();
    }
  }

  private SocketAddress receiveNext() throws IOException {
    SocketAddress sender = null;
    while (sender == null) {
      if (selector == null || selector.select(key -> {}) > 0) {
        sender = channel.receive(incoming.clear());
      }
    }
    if (!incoming.flip().equals(datagram(received.get()))) {
      throw new AssertionError("datagram " + incoming.getLong(0) + " came in place of " + received);
    }
    received.incrementAndGet();
    return sender;
  }

  private static ByteBuffer datagram(long number) {
    ByteBuffer bytes =
        ByteBuffer.allocate(Long.BYTES + (int) (number * 37 % (LONGEST_BYTES - Long.BYTES)));
    bytes.putLong(number);
    while (bytes.hasRemaining()) {
      bytes.put((byte) (number + bytes.position()));
    }
    return bytes.flip();
  }
}
