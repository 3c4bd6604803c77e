package io.ringway.internal.device.ucx;

import io.ringway.internal.spi.Link;

/**
 * The messages by which a link's two directions move to the fabric and back. The fabric's lock is
 * held unless a method says otherwise.
 *
 * <p>The kernel's bytes can overtake any message. A read from the kernel that began before the
 * announcement arrived would take those of a later stretch out of turn, so a writer may leave only
 * once the reader has answered the announcement with BOUNDED.
 */
final class Switches {
  /** The input's read from the kernel, if one began with no count to stop at. */
  private enum UnboundedRead {
    NONE,
    UNDER_WAY,
    DELAYS_ANSWER
  }

  /** Whether the output may leave the link. */
  private enum Exit {
    CLOSED,
    AWAITED,
    OPEN
  }

  private final LinkState state;
  private final Route route;
  private final Inbox inbox;
  private final Outbox outbox;
  private final Runnable raiseEvent;

  private UnboundedRead unboundedRead = UnboundedRead.NONE;
  private Exit exit = Exit.CLOSED;
  private volatile boolean heldByPeer;
  private volatile boolean kernelLost;

  Switches(LinkState state, Route route, Inbox inbox, Outbox outbox, Runnable raiseEvent) {
    this.state = state;
    this.route = route;
    this.inbox = inbox;
    this.outbox = outbox;
    this.raiseEvent = raiseEvent;
  }

  void invite() {
    if (state.invite()) {
      route.notice(Message.INVITE, 0, 0);
    }
  }

  void announce(long kernelBytes) {
    if (state.announce()) {
      route.notice(Message.ANNOUNCE, kernelBytes, 0);
    }
  }

  void pass() {
    announce(Link.PASSED);
    state.leave();
  }

  /** If the reader's answer is still to come, it will raise an event. */
  boolean tryLeave() {
    if (exit != Exit.OPEN) {
      exit = Exit.AWAITED;
      return false;
    }
    exit = Exit.CLOSED;
    state.leave();
    route.notice(Message.LEAVE, outbox.writtenBytes(), 0);
    return true;
  }

  long beforeKernelRead() {
    if (state.announced() == Link.UNDECIDED) {
      unboundedRead = UnboundedRead.UNDER_WAY;
    }
    return state.announced();
  }

  void afterKernelRead() {
    if (unboundedRead == UnboundedRead.DELAYS_ANSWER) {
      route.notice(Message.BOUNDED, 0, 0);
    }
    unboundedRead = UnboundedRead.NONE;
  }

  void followToKernel() {
    inbox.followToKernel();
    state.followToKernel();
  }

  /** Needs no lock. */
  boolean isHeldByPeer() {
    return heldByPeer;
  }

  void reportKernelLost() {
    kernelLost = true;
    route.notice(Message.KERNEL_LOST, 0, 0);
  }

  /** Needs no lock. */
  boolean isKernelLost() {
    return kernelLost;
  }

  /** Returns false if the message is of no known kind, or impossible now. */
  boolean onNotice(int kind, long value) {
    switch (kind) {
      case Message.ATTACHED -> {
        if (state.onPeerAttached()) {
          route.notice(Message.INVITE, 0, 0);
        }
      }
      case Message.INVITE -> {
        state.onInvitation();
        raiseEvent.run();
      }
      case Message.ANNOUNCE -> {
        return onAnnouncement(value);
      }
      case Message.BOUNDED -> {
        if (exit == Exit.AWAITED) {
          raiseEvent.run();
        }
        exit = Exit.OPEN;
      }
      case Message.LEAVE -> {
        return state.onPeerLeft() && (state.isClosed() || inbox.onLeave(value));
      }
      case Message.HOLD -> {
        heldByPeer = value != 0;
        raiseEvent.run();
      }
      case Message.KERNEL_LOST -> {
        kernelLost = true;
        raiseEvent.run();
      }
      default -> {
        return false;
      }
    }
    return true;
  }

  private boolean onAnnouncement(long kernelBytes) {
    if (!state.onAnnouncement(kernelBytes)) {
      return false;
    }
    if (kernelBytes >= 0 && unboundedRead == UnboundedRead.NONE) {
      route.notice(Message.BOUNDED, 0, 0);
    } else if (kernelBytes >= 0) {
      unboundedRead = UnboundedRead.DELAYS_ANSWER;
    }
    raiseEvent.run();
    return true;
  }
}
