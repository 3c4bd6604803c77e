package io.ringway.internal.descriptor;

import static java.nio.channels.SelectionKey.OP_READ;
import static java.nio.channels.SelectionKey.OP_WRITE;

import io.ringway.internal.jdk.JdkSystemCalls;
import io.ringway.internal.jdk.RawMemory;
import io.ringway.internal.waiting.Watch;

/** The constants and the event array of Linux's epoll. */
final class Epoll {
  static final int IN = 0x1;
  static final int OUT = 0x4;
  static final int ERR = 0x8;
  static final int HUP = 0x10;
  static final int RDHUP = 0x2000;
  static final int ONESHOT = 1 << 30;
  static final int EDGES = 1 << 31;

  private static final int ADD = 1;
  private static final int DELETE = 2;
  private static final int MODIFY = 3;
  private static final int ENOENT = 2;

  /** An event is a mask and a word of data, which x86-64 alone packs. */
  private static final int DATA_OFFSET = "amd64".equals(System.getProperty("os.arch")) ? 4 : 8;

  private static final int EVENT_BYTES = DATA_OFFSET + Long.BYTES;

  private Epoll() {}

  static int opsOf(int events) {
    return ((events & IN) != 0 ? OP_READ : 0)
        | ((events & OUT) != 0 ? OP_WRITE : 0)
        | ((events & RDHUP) != 0 ? Watch.OP_END : 0);
  }

  static int eventsOf(int ops) {
    return ((ops & OP_READ) != 0 ? IN : 0)
        | ((ops & OP_WRITE) != 0 ? OUT : 0)
        | ((ops & Watch.OP_END) != 0 ? RDHUP : 0);
  }

  /** Adds the descriptor to the set if need be. Returns 0 or the errno. */
  static int watch(int set, int fd, int events) {
    int errno = JdkSystemCalls.epollControl(set, MODIFY, fd, events);
    return errno == ENOENT ? JdkSystemCalls.epollControl(set, ADD, fd, events) : errno;
  }

  static void unwatch(int set, int fd) {
    JdkSystemCalls.epollControl(set, DELETE, fd, 0);
  }

  static int eventsAt(long array, int index) {
    return RawMemory.getIntAcquire(array + (long) index * EVENT_BYTES);
  }

  static int descriptorAt(long array, int index) {
    return RawMemory.getIntAcquire(array + (long) index * EVENT_BYTES + DATA_OFFSET);
  }

  static void put(long array, int index, int fd, int events) {
    long event = array + (long) index * EVENT_BYTES;
    RawMemory.putIntRelease(event, events);
    RawMemory.putIntRelease(event + DATA_OFFSET, fd);
  }
}
