package io.ringway.internal.descriptor;

import io.ringway.internal.waiting.Doorbells;
import io.ringway.internal.waiting.RingPoller;
import io.ringway.internal.waiting.Watch;
import org.jspecify.annotations.Nullable;

/**
 * One descriptor in an epoll set. Until it has a link, the kernel gets the program's events as they
 * are. From then on they are split between the link and the kernel, and each is reported for as
 * long as it holds: both the JDK and Netty cope with an event too many, but an edge could be lost
 * in a switch. The program's calls of {@code epoll_ctl} hold this object's monitor.
 */
public final class Registration extends RingPoller.Entry {
  private static final int READINESS = Epoll.IN | Epoll.OUT | Epoll.RDHUP;
  private static final int UNKNOWN = -1;

  final EpollSet set;
  final Descriptor descriptor;

  /** Guarded by the set's queue of rechecks. */
  boolean queued;

  /** The waiting thread's: what the link has shown, and the program is yet to be told. */
  int found;

  // Guarded by the monitor.
  private int wanted;
  private boolean split;
  private int offKernel;
  private int askedOfLink;
  private int askedOfKernel = UNKNOWN;
  private boolean retired;

  Registration(EpollSet set, Descriptor descriptor) {
    this.set = set;
    this.descriptor = descriptor;
  }

  /** Returns false if the caller, which holds the monitor, must tell the kernel itself. */
  public synchronized boolean want(int events) {
    wanted = events;
    dropSpentEdge();
    if (split) {
      askKernel();
    }
    // The link is asked for less only once it shows something unwanted, which saves most wake-ups.
    if (!split || (events & READINESS & ~askedOfLink) != 0) {
      descriptor.recheck();
    }
    return split;
  }

  synchronized void retire() {
    retired = true;
    if (split) {
      set.recheck(this);
    }
  }

  /** For the waiting thread. Returns whether the link is being watched. */
  synchronized boolean refresh(RingPoller rings) {
    if (retired) {
      rings.forget(this);
      return false;
    }
    dropSpentEdge();
    offKernel = Epoll.eventsOf(rings.refresh(this, Epoll.opsOf(wanted)));
    askedOfLink = wanted;
    split = watch() != null;
    if (split) {
      askKernel();
    }
    return split;
  }

  /**
   * A shut output is writable for ever, and Netty 4.1 goes on asking, since it expects one edge.
   */
  private void dropSpentEdge() {
    CarriedSocket socket = descriptor.socket();
    if ((wanted & Epoll.EDGES) != 0 && socket != null && socket.calls().isOutputShut()) {
      wanted &= ~Epoll.OUT;
    }
  }

  /** Errors cannot be masked, so a socket that is asked for nothing may speak only once. */
  private void askKernel() {
    int events = wanted & READINESS & ~offKernel;
    if (events != askedOfKernel && !retired) {
      askedOfKernel = events;
      Epoll.watch(
          set.number,
          descriptor.number,
          events == 0 ? Epoll.ONESHOT : events | (wanted & Epoll.ONESHOT));
    }
  }

  @Override
  protected @Nullable Watch openWatch(Doorbells doorbells) {
    CarriedSocket socket = descriptor.socket();
    return socket == null ? null : socket.stream().watch(doorbells, this);
  }

  @Override
  protected void onReady(int ops) {
    int events = Epoll.eventsOf(ops) & ~found;
    if (events != 0) {
      set.onFound(this, take(events));
    }
  }

  private synchronized int take(int events) {
    int taken = retired ? 0 : events & wanted;
    if (taken != events) {
      set.recheck(this);
    }
    useUp(taken);
    return taken;
  }

  /** Returns those of the kernel's events that the program is to see. */
  synchronized int onKernelEvents(int events) {
    if (!split) {
      return events;
    }
    int passed = askedOfKernel == 0 ? 0 : events & (askedOfKernel | Epoll.ERR | Epoll.HUP);
    if ((wanted & Epoll.ONESHOT) != 0 && askedOfKernel != 0) {
      useUp(passed);
      askedOfKernel = UNKNOWN;
      askKernel();
    }
    return passed;
  }

  /** Only the reported events, since another thread may have asked for the rest just now. */
  private void useUp(int events) {
    if ((wanted & Epoll.ONESHOT) != 0) {
      wanted &= ~events;
    }
  }

  /** Returns what the link has shown, unless the program has lost interest since. */
  synchronized int takeFound() {
    int events = retired ? 0 : (wanted & Epoll.ONESHOT) != 0 ? found : found & wanted;
    found = 0;
    return events;
  }
}
