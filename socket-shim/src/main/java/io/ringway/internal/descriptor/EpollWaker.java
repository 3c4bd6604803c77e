package io.ringway.internal.descriptor;

import io.ringway.internal.os.Linux;
import java.io.IOException;

/**
 * Ends the sleep of any epoll set. It is one eventfd for the whole process, which is always
 * readable: asking a set to report it once is the wake-up.
 */
final class EpollWaker {
  private static volatile int eventFd = -1;

  private EpollWaker() {}

  /** Comes before the first link, so that no wake-up can fail for want of a descriptor. */
  static synchronized void prepare() throws IOException {
    if (eventFd < 0) {
      Linux linux = Linux.load();
      int made = linux.createEventFd();
      linux.signalEventFd(made);
      eventFd = made;
    }
  }

  static void wake(int set) {
    Epoll.watch(set, eventFd, Epoll.IN | Epoll.ONESHOT);
  }

  static boolean is(int fd) {
    return fd == eventFd;
  }
}
