package io.ringway.internal.os;

import java.io.IOException;

/** A level-triggered epoll set. One thread waits on it, and any thread may change it. */
public interface Poller extends AutoCloseable {
  /** The set's own descriptor, which is readable while one in it is ready. */
  int fd();

  /** Watches the descriptor for input, end of input and errors. */
  void add(int fd) throws IOException;

  /** Watches a socket for a failure or the end of both directions, and reports that once. */
  void addForHangUp(int fd) throws IOException;

  /** Starts or stops also watching an added descriptor for room to write. */
  void watchWritable(int fd, boolean watch) throws IOException;

  /** Stops watching, if it was watched. Call this before closing the descriptor. */
  void remove(int fd);

  /**
   * Fills the array with ready descriptors and returns their number: 0 after the timeout (-1 for
   * none), or earlier if a signal arrived.
   */
  int await(int[] readyFds, int timeoutMillis) throws IOException;

  @Override
  void close();
}
