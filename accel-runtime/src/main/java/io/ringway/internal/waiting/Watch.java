package io.ringway.internal.waiting;

/**
 * A selector's view of one accelerated socket. It keeps the socket's memory mapped until it is
 * closed. Used by the selecting thread alone; ops are those of {@code SelectionKey}.
 */
public interface Watch {
  /** One op more, as epoll has: the input has ended, whether or not all of it is read. */
  int OP_END = 1 << 1;

  /** The ops that the kernel can no longer report. */
  int opsOffKernel();

  /** The ops that this watch reports. */
  int opsWatched();

  /** Which of these watched ops are ready. */
  int poll(int ops);

  /** Asks for one callback when one of these ops is ready. Poll once more after it. */
  void arm(int ops);

  /**
   * The socket is about to be used. Among many, it has dropped out of the caches, and a message
   * costs its misses one after another unless they are started together.
   */
  default void prefetch() {}

  /** The kernel has reported these ops of the same socket. */
  default void onKernelReady(int ops) {}

  void close();
}
