package io.ringway.internal.tcp;

import io.ringway.internal.jdk.JdkInternals;
import io.ringway.internal.os.Linux;
import io.ringway.internal.spi.Buffers;
import io.ringway.internal.spi.Link;
import java.io.IOException;
import java.net.Socket;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousCloseException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SocketChannel;

/** The JDK's own channel under a stream, with the few things that a stream asks of it. */
record KernelSocket(SocketChannel channel) {
  private static final int TIMED_READ_BYTES = 64 * 1024;

  long read(ByteBuffer[] targets, int offset, int count) throws IOException {
    return count == 1 ? channel.read(targets[offset]) : channel.read(targets, offset, count);
  }

  long write(ByteBuffer[] sources, int offset, int count) throws IOException {
    return count == 1 ? channel.write(sources[offset]) : channel.write(sources, offset, count);
  }

  /** A blocking read that ends in SocketTimeoutException. The JDK offers that for arrays only. */
  long readWithin(ByteBuffer[] targets, int offset, int count, int millis) throws IOException {
    long room = Buffers.remaining(targets, offset, count);
    Socket socket = channel.socket();
    if (room == 0 || socket.isInputShutdown()) {
      return read(targets, offset, count);
    }
    ByteBuffer first = targets[offset];
    if (count == 1 && first.hasArray()) {
      int read =
          readWithin(first.array(), first.arrayOffset() + first.position(), (int) room, millis);
      first.position(first.position() + Math.max(read, 0));
      return read;
    }
    byte[] bytes = new byte[(int) Math.min(room, TIMED_READ_BYTES)];
    int read = readWithin(bytes, 0, bytes.length, millis);
    for (int i = offset, copied = 0; copied < read; i++) {
      int length = Math.min(read - copied, targets[i].remaining());
      targets[i].put(bytes, copied, length);
      copied += length;
    }
    return read;
  }

  private int readWithin(byte[] bytes, int offset, int length, int millis) throws IOException {
    Socket socket = channel.socket();
    try {
      socket.setSoTimeout(millis);
      return socket.getInputStream().read(bytes, offset, length);
    } catch (IOException e) {
      // The JDK's adaptor has its own words for a channel that was closed or shut just now.
      if (!channel.isOpen() && !(e instanceof ClosedChannelException)) {
        throw new AsynchronousCloseException();
      }
      if (channel.isOpen() && socket.isInputShutdown()) {
        return -1;
      }
      throw e;
    }
  }

  int available() throws IOException {
    Socket socket = channel.socket();
    return socket.isInputShutdown() ? 0 : socket.getInputStream().available();
  }

  /**
   * Sends what Nagle's algorithm holds back, since no later write will push it out. The program's
   * own calls on options hold the same monitor, so that they neither see this change nor lose to
   * it.
   */
  void push() throws IOException {
    synchronized (channel) {
      if (!channel.getOption(StandardSocketOptions.TCP_NODELAY)) {
        channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
        channel.setOption(StandardSocketOptions.TCP_NODELAY, false);
      }
    }
  }

  void tellBufferSizes(Link link, boolean sendBufferIsSet) {
    try {
      link.setBufferSizes(
          sendBufferIsSet ? channel.getOption(StandardSocketOptions.SO_SNDBUF) : 0,
          channel.getOption(StandardSocketOptions.SO_RCVBUF));
    } catch (IOException closedMeanwhile) {
      // Nothing more will be written or read.
    }
  }

  /** Whether closing now would reset the connection. Only for a stream that has a link. */
  boolean closeWouldReset() throws IOException {
    // The JDK hides what is unread once the input is shut down, but the kernel still resets for it.
    return abortsOnClose() || Linux.load().hasUnreadInput(JdkInternals.descriptorOf(channel));
  }

  boolean abortsOnClose() throws IOException {
    return channel.getOption(StandardSocketOptions.SO_LINGER) == 0;
  }

  void resetOnClose() throws IOException {
    channel.setOption(StandardSocketOptions.SO_LINGER, 0);
  }
}
