package io.ringway.internal.device.ucx;

import static java.nio.channels.SelectionKey.OP_READ;
import static java.nio.channels.SelectionKey.OP_WRITE;

import io.ringway.internal.config.Setting;
import io.ringway.internal.ring.CorruptRingException;
import io.ringway.internal.service.Services;
import io.ringway.internal.spi.Connection;
import io.ringway.internal.spi.Link;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.format.Source;
import io.ringway.internal.stats.writer.Slot;
import io.ringway.internal.trace.Heading;
import java.nio.ByteBuffer;

/**
 * The protocol of one connection on the fabric: the switch, the two halves, and their end. It lives
 * from the handshake until the peer has all its bytes, which may be long after the channel closed.
 * The fabric's lock is held unless a method says otherwise; {@link LockedLink} takes it.
 */
final class UcxLink {
  /** What a link takes from the budget for its whole life. */
  static final int MEMORY_BYTES =
      Inbox.WINDOW_BYTES + Outbox.GUARANTEED_BYTES + 2 * ByteQueue.SLACK_BYTES;

  final Inbox inbox;
  final Outbox outbox;
  final Readiness readiness;

  private final Fabric fabric;
  private final Services services;
  private final Connection connection;
  private final long id;
  private final Slot counters;
  private final Route route;

  /** The handshake's until the link is attached, and then the stream's. */
  private volatile Runnable listener;

  // What the peer has said. The volatile ones are also read without the lock.
  private volatile boolean opened;
  private volatile boolean invited;
  private volatile long announced = Link.UNDECIDED;
  private volatile boolean urgentInlineAtPeer;
  private boolean peerAttached;
  private int writeCode;
  private boolean endReceivedByPeer;

  /** Nothing more will come from the peer. */
  private volatile boolean broken;

  private volatile boolean attached;
  private volatile boolean released;
  private volatile boolean inviteSent;
  private boolean inviteWanted;
  private boolean announcementSent;
  private boolean enlisted;
  private boolean closed;
  private boolean frozen;
  private boolean disposed;

  /** The caller has reserved {@link #MEMORY_BYTES}. */
  UcxLink(Fabric fabric, Connection connection, Runnable listener) {
    this.fabric = fabric;
    this.connection = connection;
    this.listener = listener;
    services = fabric.services();
    route = new Route(services.tracer(), connection.remoteAddress());
    id = fabric.links().nextId();
    counters = services.stats().openRing(connection.counters(), "ucx");
    int backlog = services.settings().get(Setting.BACKLOG_SIZE);
    inbox = new Inbox(route, fabric.pool(), services.budget());
    outbox = new Outbox(route, fabric.pool(), services.budget(), backlog, counters);
    readiness = new Readiness(fabric, this::raiseEvent);
  }

  long id() {
    return id;
  }

  boolean isOpened() {
    return opened;
  }

  boolean isBroken() {
    return broken;
  }

  boolean isInvited() {
    return invited && !broken;
  }

  long announced() {
    return announced;
  }

  boolean isUrgentInlineAtPeer() {
    return urgentInlineAtPeer;
  }

  void open(Peer peer, long remoteLinkId) {
    route.bind(peer, remoteLinkId);
    route.notice(Message.OPEN, peer.session(), 0);
  }

  /** Service thread, without the lock. Returns false if the channel has closed. */
  boolean attach() {
    listener = connection::onLinkEvent;
    attached = true;
    attached = connection.attach(new LockedLink(fabric, this));
    if (attached) {
      fabric.enter();
      try {
        notice(Message.ATTACHED, 0);
      } finally {
        fabric.leave();
      }
    }
    return attached;
  }

  /** Ends a link that was never attached. */
  void decline() {
    route.notice(Message.DECLINE, 0, 0);
    broken = true;
    closed = true;
    release();
  }

  /** An invitation holds back the kernel's end of the stream, so it waits for a peer to answer. */
  void invite() {
    inviteWanted = true;
    if (peerAttached && !inviteSent) {
      inviteSent = true;
      route.notice(Message.INVITE, 0, 0);
    }
  }

  boolean hasSentInvitation() {
    return inviteSent;
  }

  void announce(long kernelBytes) {
    if (!announcementSent) {
      announcementSent = true;
      route.notice(Message.ANNOUNCE, kernelBytes, 0);
    }
  }

  void notice(int kind, long value) {
    route.notice(kind, value, 0);
  }

  int read(ByteBuffer target) {
    if (frozen) {
      return 0;
    }
    if (inbox.unreadBytes() == 0) {
      return closed ? Link.BROKEN : inbox.end() != 0 ? inbox.end() : broken ? Link.BROKEN : 0;
    }
    int read = inbox.read(target);
    publish();
    return read;
  }

  /** 0 while writes may go on or are frozen, and otherwise what they return. */
  int writeCode() {
    if (frozen) {
      return 0;
    }
    if (writeCode == Link.RESET && inbox.end() == Link.ENDED) {
      return Link.RESET_AFTER_END;
    }
    return writeCode == 0 && (broken || closed) ? Link.BROKEN : writeCode;
  }

  /** Sends what the outbox has queued, now or when its turn comes. */
  void flush() {
    if (!enlisted && outbox.canSend()) {
      enlisted = true;
      route.peer().enlist(this);
    }
    publish();
  }

  /** Sends one message, and returns whether it wants another turn. */
  boolean takeTurn() {
    if (outbox.canSend()) {
      outbox.sendQueued();
      publish();
    }
    enlisted = outbox.canSend();
    return enlisted;
  }

  void onMessage(Peer from, int kind, ByteBuffer message, int length) {
    if (broken || (route.isBound() && route.peer() != from)) {
      return;
    }
    boolean valid;
    if (kind == Message.DATA) {
      counters.add(Counter.RING_PACKETS, 1);
      valid = closed || inbox.onData(message, Message.HEADER_BYTES, length - Message.HEADER_BYTES);
    } else {
      long first = message.getLong(Message.FIRST_VALUE);
      long second = message.getLong(Message.SECOND_VALUE);
      route.trace(Heading.RX, kind, first, second);
      valid = length == Message.NOTICE_BYTES && onNotice(kind, first, second);
    }
    if (!valid) {
      counters.add(Counter.RING_ERROR_COMPLETIONS, 1);
      var cause = new CorruptRingException("fabric message of kind", kind);
      Source source = Source.of(connection.remoteAddress());
      services.tracer().errors().report(connection.counters(), source, cause);
      abort();
    }
    publish();
    disposeIfDone();
  }

  private boolean onNotice(int kind, long first, long second) {
    switch (kind) {
      case Message.OPEN -> {
        opened = true;
        raiseEvent();
      }
      case Message.DECLINE -> {
        if (attached) {
          connection.explain(Reason.HANDSHAKE_FAILED);
        }
        announced = Link.NEVER;
        breakOff();
      }
      case Message.ATTACHED -> {
        peerAttached = true;
        if (inviteWanted) {
          invite();
        }
      }
      case Message.INVITE -> {
        invited = true;
        raiseEvent();
      }
      case Message.ANNOUNCE -> {
        if (announced != Link.UNDECIDED || (first < 0 && first != Link.NEVER)) {
          return false;
        }
        announced = first;
        raiseEvent();
      }
      case Message.CREDIT -> {
        if (!outbox.onCredit(first, second)) {
          return false;
        }
        flush();
      }
      case Message.URGENT_INLINE -> urgentInlineAtPeer = first != 0;
      case Message.STOP -> {
        writeCode = first == Link.ENDED ? Link.ENDED : Link.RESET;
        outbox.discard();
      }
      case Message.END -> {
        if (!closed && !inbox.onEnd(first, second)) {
          return false;
        }
        route.notice(Message.END_RECEIVED, 0, 0);
      }
      case Message.END_RECEIVED -> endReceivedByPeer = true;
      case Message.ABORT -> breakOff();
      default -> {
        return false;
      }
    }
    return true;
  }

  void onPeerLost(Peer peer) {
    if (!broken && route.isBound() && route.peer() == peer) {
      if (attached && writeCode == 0) {
        counters.add(Counter.RING_LOST_PEERS, 1);
      }
      breakOff();
      disposeIfDone();
    }
  }

  void abort() {
    if (!broken) {
      route.notice(Message.ABORT, 0, 0);
      breakOff();
    }
  }

  void sever() {
    if (writeCode == 0 && !closed) {
      abort();
    }
  }

  private void breakOff() {
    if (announced == Link.UNDECIDED) {
      // An invited peer may have switched, unheard: then only a reset is safe, and 0 leads to one.
      announced = inviteSent ? 0 : Link.NEVER;
    }
    broken = true;
    outbox.discard();
    publish();
    raiseEvent();
  }

  void close(boolean reset) {
    if (!closed) {
      closed = true;
      int code = reset ? Link.RESET : Link.ENDED;
      inbox.discard();
      if (!broken) {
        announce(Link.NEVER);
        route.notice(Message.STOP, code, 0);
        outbox.end(code);
      }
      publish();
    }
  }

  /** From now on reads and writes only wait. */
  void freeze() {
    frozen = true;
    publish();
  }

  boolean isFrozen() {
    return frozen;
  }

  void closeAtExit() {
    if (attached) {
      close(inbox.unreadBytes() > 0);
    } else if (!closed) {
      decline();
    }
  }

  /** Whether the peer has every byte that it will ever read. */
  boolean isFlushed() {
    return endReceivedByPeer || writeCode != 0 || broken;
  }

  void trim() {
    if (!closed && !broken) {
      inbox.trim();
      outbox.trim();
    }
  }

  /** Service thread, without the lock. */
  void onTick() {
    if (attached && !released) {
      if (services.loop().mayHaveLostWork()) {
        connection.onLinkEvent();
      }
      connection.onTick();
    }
  }

  /** The stream and its selectors have let go. */
  void release() {
    if (attached) {
      services.loop().execute(connection::onLinkReleased);
    }
    released = true;
    disposeIfDone();
  }

  private void disposeIfDone() {
    if (released && !disposed && isFlushed()) {
      disposed = true;
      inbox.discard();
      outbox.discard();
      fabric.links().remove(this);
      services.budget().release(MEMORY_BYTES);
      counters.close();
    }
  }

  private void publish() {
    boolean over = broken || closed;
    boolean readable = over || inbox.unreadBytes() > 0 || inbox.end() != 0;
    boolean writable = over || writeCode != 0 || outbox.hasRoom();
    readiness.publish(frozen ? 0 : (readable ? OP_READ : 0) | (writable ? OP_WRITE : 0));
  }

  private void raiseEvent() {
    services.loop().execute(() -> listener.run());
  }
}
