package io.ringway.internal.os.jnr;

import static io.ringway.internal.os.jnr.Native.ARCHITECTURE;
import static io.ringway.internal.os.jnr.Native.C;
import static io.ringway.internal.os.jnr.Native.check;

import io.ringway.internal.os.ErrnoException;
import io.ringway.internal.os.Poller;
import java.io.IOException;

final class Epoll implements Poller {
  private static final int EPOLL_CTL_ADD = 1;
  private static final int EPOLL_CTL_DEL = 2;
  private static final int EPOLL_CTL_MOD = 3;
  private static final int EPOLLIN = 1;
  private static final int EPOLLOUT = 4;
  private static final int EPOLLONESHOT = 1 << 30;

  private final Descriptor epoll;
  private int[] events = {};

  Epoll() throws IOException {
    epoll = new Descriptor(check("epoll_create1", C.epoll_create1(Native.CLOEXEC)));
  }

  @Override
  public int fd() {
    return epoll.number();
  }

  @Override
  public void add(int fd) throws IOException {
    control(EPOLL_CTL_ADD, fd, EPOLLIN);
  }

  @Override
  public void addForHangUp(int fd) throws IOException {
    control(EPOLL_CTL_ADD, fd, EPOLLONESHOT);
  }

  @Override
  public void watchWritable(int fd, boolean watch) throws IOException {
    control(EPOLL_CTL_MOD, fd, watch ? EPOLLIN | EPOLLOUT : EPOLLIN);
  }

  @Override
  public void remove(int fd) {
    if (epoll.isOpen()) {
      C.epoll_ctl(epoll.number(), EPOLL_CTL_DEL, fd, event(fd, 0));
    }
  }

  private void control(int operation, int fd, int interest) throws IOException {
    check("epoll_ctl", C.epoll_ctl(epoll.requireOpen(), operation, fd, event(fd, interest)));
  }

  private static int[] event(int fd, int interest) {
    int[] event = new int[ARCHITECTURE.epollEventInts];
    event[0] = interest;
    event[ARCHITECTURE.epollDataIndex] = fd;
    return event;
  }

  @Override
  public int await(int[] readyFds, int timeoutMillis) throws IOException {
    int stride = ARCHITECTURE.epollEventInts;
    if (events.length < readyFds.length * stride) {
      events = new int[readyFds.length * stride];
    }
    int count = C.epoll_wait(epoll.requireOpen(), events, readyFds.length, timeoutMillis);
    if (count == -1 && Native.errno() == ErrnoException.EINTR) {
      return 0;
    }
    check("epoll_wait", count);
    for (int i = 0; i < count; i++) {
      readyFds[i] = events[i * stride + ARCHITECTURE.epollDataIndex];
    }
    return count;
  }

  @Override
  public void close() {
    epoll.close();
  }
}
