package io.ringway.internal.socket;

import static io.ringway.internal.socket.ChannelSocketImpl.asSocketException;

import io.ringway.internal.channel.RingwaySocketChannel;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.NotYetConnectedException;
import java.nio.channels.SelectionKey;
import java.nio.channels.UnsupportedAddressTypeException;
import java.util.Objects;
import java.util.concurrent.locks.ReentrantLock;

/** The I/O of a {@link java.net.Socket}, with its timeouts and exceptions, on a Ringway channel. */
final class SocketConnection implements Closeable {
  /** The kernel path copies each call's bytes to a direct buffer, which the thread then keeps. */
  private static final int MAX_TRANSFER_BYTES = 128 * 1024;

  private final RingwaySocketChannel channel;
  private final BlockingCall reader;
  private final BlockingCall writer;

  /** Keeps one write's bytes together. */
  private final ReentrantLock writeLock = new ReentrantLock();

  private volatile boolean sawEnd;
  private volatile boolean outputShut;
  private volatile boolean closed;

  SocketConnection(RingwaySocketChannel channel) throws IOException {
    channel.configureBlocking(false);
    channel.markAsUnderSocket();
    this.channel = channel;
    this.reader = new BlockingCall(channel);
    this.writer = new BlockingCall(channel);
  }

  RingwaySocketChannel channel() {
    return channel;
  }

  /** Closes the connection if it fails. */
  void connect(InetSocketAddress remote, int timeoutMillis) throws IOException {
    int connected;
    try {
      connected =
          channel.connect(remote)
              ? 1
              : reader.await(
                  SelectionKey.OP_CONNECT, timeoutMillis, () -> channel.finishConnect() ? 1 : 0);
    } catch (UnsupportedAddressTypeException e) {
      close();
      throw ChannelSocketImpl.familyUnavailable();
    } catch (IOException e) {
      close();
      throw e instanceof InterruptedIOException
          ? new SocketException("Closed by interrupt")
          : asSocketException(e);
    }
    if (connected == 0) {
      close();
      throw new SocketTimeoutException("Connect timed out");
    }
  }

  int read(byte[] bytes, int offset, int length, int timeoutMillis) throws IOException {
    Objects.checkFromIndexSize(offset, length, bytes.length);
    if (length == 0) {
      return 0;
    }
    if (sawEnd) {
      return -1; // Even after close, as on the JDK.
    }
    ByteBuffer target = ByteBuffer.wrap(bytes, offset, Math.min(length, MAX_TRANSFER_BYTES));
    int count;
    try {
      count = reader.await(SelectionKey.OP_READ, timeoutMillis, () -> channel.read(target));
    } catch (IOException e) {
      throw translate(e);
    }
    if (count == 0) {
      throw new SocketTimeoutException("Read timed out");
    }
    if (count < 0) {
      if (closed) {
        throw new SocketException("Socket closed"); // The peer only answered our own close.
      }
      sawEnd = true;
    }
    return count;
  }

  void write(byte[] bytes, int offset, int length) throws IOException {
    Objects.checkFromIndexSize(offset, length, bytes.length);
    writeLock.lock();
    try {
      for (int done = 0; done < length; ) {
        ByteBuffer source =
            ByteBuffer.wrap(bytes, offset + done, Math.min(length - done, MAX_TRANSFER_BYTES));
        done += writer.await(SelectionKey.OP_WRITE, 0, () -> channel.write(source));
      }
    } catch (IOException e) {
      // A channel reports a write after shutdown as if it were closed.
      throw outputShut && !closed ? new SocketException("Broken pipe") : translate(e);
    } finally {
      writeLock.unlock();
    }
  }

  int available() throws IOException {
    try {
      return channel.available();
    } catch (IOException e) {
      throw translate(e);
    }
  }

  void sendUrgentData(int data) throws IOException {
    try {
      channel.sendUrgentData(data);
    } catch (NotYetConnectedException e) {
      throw new SocketException("Not connected");
    } catch (IOException e) {
      throw translate(e);
    }
  }

  void shutdownInput() throws IOException {
    try {
      channel.shutdownInput();
    } catch (IOException e) {
      throw translate(e);
    }
  }

  void shutdownOutput() throws IOException {
    outputShut = true;
    try {
      channel.shutdownOutput();
    } catch (IOException e) {
      throw translate(e);
    }
  }

  private IOException translate(IOException e) {
    if (closed) {
      return new SocketException("Socket closed");
    }
    return e instanceof InterruptedIOException ? e : asSocketException(e);
  }

  @Override
  public void close() throws IOException {
    closed = true;
    try (channel;
        reader;
        writer) {
      endOutput();
    }
  }

  /** Unlike a channel, a socket shows its peer a clean end even when it leaves input unread. */
  private void endOutput() {
    try {
      if (channel.isConnected() && channel.getOption(StandardSocketOptions.SO_LINGER) != 0) {
        channel.shutdownOutput();
      }
    } catch (IOException ignored) {
      // The connection is gone already.
    }
  }
}
