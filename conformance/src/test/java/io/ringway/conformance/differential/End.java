package io.ringway.conformance.differential;

import static java.net.StandardSocketOptions.TCP_NODELAY;

import io.ringway.conformance.harness.Holds;
import io.ringway.conformance.harness.Variant;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;

/** One end of a connection, with its own selector. No call blocks for long. */
final class End implements AutoCloseable {
  private static final int READ_TIMEOUT_MILLIS = 1;

  final SocketChannel channel;
  private final Selector selector;
  private int sent;
  private int received;
  private boolean held;

  End(SocketChannel channel) throws IOException {
    this.channel = Variant.current().sized(channel);
    selector = channel.provider().openSelector();
    // With no delay, loopback has delivered whatever a call sent by the time that it returns.
    channel.setOption(TCP_NODELAY, true).socket().setSoTimeout(READ_TIMEOUT_MILLIS);
  }

  /** The bytes of a stream from an offset on. */
  static byte[] pattern(int offset, int size) {
    byte[] bytes = new byte[size];
    for (int i = 0; i < size; i++) {
      bytes[i] = (byte) ((offset + i) % 251);
    }
    return bytes;
  }

  long write(int size, boolean gathering) throws IOException {
    ByteBuffer whole = ByteBuffer.wrap(pattern(sent, size));
    ByteBuffer[] halves = {whole.slice(0, size / 2), whole.slice(size / 2, size - size / 2)};
    int written = gathering ? (int) channel.write(halves) : channel.write(whole);
    sent += written;
    return written;
  }

  /** A stream may be cut anywhere, so this reads on until it has enough or is stopped. */
  String read(int size) {
    ByteBuffer buffer = ByteBuffer.allocate(size);
    String stop = "enough";
    try {
      while (buffer.hasRemaining() && stop.equals("enough")) {
        int count = readOnce(buffer);
        stop = count > 0 ? stop : count < 0 ? "end of stream" : "nothing more";
      }
    } catch (IOException e) {
      stop = Step.describe(e);
    }
    received += buffer.position();
    return "%d bytes with hash %08x, then %s"
        .formatted(buffer.position(), buffer.flip().hashCode(), stop);
  }

  int sent() {
    return sent;
  }

  int received() {
    return received;
  }

  boolean isHeld() {
    return held;
  }

  boolean hold(boolean held) throws IOException {
    this.held = held;
    if (channel.isOpen()) {
      Holds.holdOnKernel(channel, held);
    }
    return held;
  }

  int register(int interest) throws IOException {
    // After a hang-up the JDK drops a selected key's old bits, against its own specification.
    selector.selectedKeys().removeIf(key -> key.isValid() && (key.readyOps() & ~interest) != 0);
    return channel.configureBlocking(false).register(selector, interest).interestOps();
  }

  boolean cancel() {
    SelectionKey key = channel.keyFor(selector);
    if (key != null) {
      key.cancel();
    }
    return key != null;
  }

  String select(boolean clearFirst) throws IOException {
    if (clearFirst) {
      selector.selectedKeys().clear();
    }
    return "%d updated, ready %s, %d registered"
        .formatted(
            selector.selectNow(),
            selector.selectedKeys().stream().map(SelectionKey::readyOps).toList(),
            selector.keys().size());
  }

  boolean isWhollyOpen() {
    return channel.isOpen()
        && !channel.socket().isInputShutdown()
        && !channel.socket().isOutputShutdown();
  }

  @Override
  public void close() throws IOException {
    selector.close();
    channel.close();
  }

  private int readOnce(ByteBuffer buffer) throws IOException {
    Socket socket = channel.socket();
    boolean mightWait =
        channel.isOpen()
            && channel.isBlocking()
            && !socket.isInputShutdown()
            && socket.getInputStream().available() == 0;
    if (!mightWait) {
      return channel.read(buffer);
    }
    try {
      byte[] bytes = new byte[buffer.remaining()];
      int count = socket.getInputStream().read(bytes);
      buffer.put(bytes, 0, Math.max(0, count));
      return count;
    } catch (SocketTimeoutException nothingCame) {
      return 0;
    }
  }
}
