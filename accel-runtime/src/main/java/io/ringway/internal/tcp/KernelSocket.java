package io.ringway.internal.tcp;

import static java.net.StandardSocketOptions.SO_LINGER;
import static java.net.StandardSocketOptions.SO_RCVBUF;
import static java.net.StandardSocketOptions.SO_SNDBUF;
import static java.net.StandardSocketOptions.TCP_NODELAY;

import io.ringway.internal.os.Linux;
import io.ringway.internal.spi.Link;
import java.io.IOException;
import java.net.SocketOption;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.IllegalBlockingModeException;

/** The kernel's connection under a stream. Results and exceptions are those of a channel. */
public interface KernelSocket {
  /** The number is this socket's only for as long as {@link #isOpen} holds. */
  int descriptor();

  boolean isOpen();

  long read(ByteBuffer[] targets, int offset, int count) throws IOException;

  long write(ByteBuffer[] sources, int offset, int count) throws IOException;

  /** A read that ends in SocketTimeoutException. Only a blocking owner's stream asks for it. */
  default long readWithin(ByteBuffer[] targets, int offset, int count, int millis)
      throws IOException {
    throw new IllegalBlockingModeException();
  }

  /** One {@code sendfile}. Only {@link Stream#sendFile} asks for it. */
  default long sendFile(FileChannel file, long position, long count) throws IOException {
    throw new UnsupportedOperationException();
  }

  void sendUrgent(int data) throws IOException;

  int available() throws IOException;

  void shutdownInput() throws IOException;

  void shutdownOutput() throws IOException;

  <T> T getOption(SocketOption<T> option) throws IOException;

  <T> void setOption(SocketOption<T> option, T value) throws IOException;

  /** The monitor that the program's own calls on options hold. */
  Object optionLock();

  /**
   * Sends what Nagle's algorithm holds back, since no later write will push it out. The program
   * neither sees the option change nor loses a change of its own to it.
   */
  default void push() throws IOException {
    synchronized (optionLock()) {
      if (!getOption(TCP_NODELAY)) {
        setOption(TCP_NODELAY, true);
        setOption(TCP_NODELAY, false);
      }
    }
  }

  default void tellBufferSizes(Link link, boolean sendBufferIsSet) {
    try {
      link.setBufferSizes(sendBufferIsSet ? getOption(SO_SNDBUF) : 0, getOption(SO_RCVBUF));
    } catch (IOException closedMeanwhile) {
      // Nothing more will be written or read.
    }
  }

  /** Whether closing now would reset the connection. Only for a stream that has a link. */
  default boolean closeWouldReset() throws IOException {
    // The JDK hides what is unread once the input is shut down, but the kernel still resets for it.
    return abortsOnClose() || Linux.load().hasUnreadInput(descriptor());
  }

  default boolean abortsOnClose() throws IOException {
    return getOption(SO_LINGER) == 0;
  }

  default void resetOnClose() throws IOException {
    setOption(SO_LINGER, 0);
  }
}
