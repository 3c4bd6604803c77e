package io.ringway.internal.device.ucx;

import static java.nio.channels.SelectionKey.OP_READ;
import static java.nio.channels.SelectionKey.OP_WRITE;

import io.ringway.internal.config.Setting;
import io.ringway.internal.device.ucx.memory.ByteQueue;
import io.ringway.internal.ring.CorruptRingException;
import io.ringway.internal.service.Services;
import io.ringway.internal.spi.Connection;
import io.ringway.internal.spi.Link;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.format.Source;
import io.ringway.internal.stats.writer.Slot;
import io.ringway.internal.trace.Heading;
import io.ringway.internal.waiting.Watch;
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
  final Switches switches;

  private final Fabric fabric;
  private final Services services;
  private final Connection connection;
  private final long id;
  private final Slot counters;
  private final Route route;
  private final LinkState state = new LinkState();

  /** The handshake's until the link is attached, and then the stream's. */
  private volatile Runnable listener;

  /** No part of the state, since the service thread writes it without the lock. */
  private volatile boolean attached;

  /** Also read without the lock. */
  private volatile boolean urgentInlineAtPeer;

  /** Whether it is in its peer's line for a send buffer. */
  private boolean enlisted;

  private boolean frozen;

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
    switches = new Switches(state, route, inbox, outbox, this::raiseEvent);
  }

  long id() {
    return id;
  }

  boolean isOpened() {
    return state.isOpened();
  }

  boolean isBroken() {
    return state.isBroken();
  }

  boolean isInvited() {
    return state.isInvited();
  }

  long announced() {
    return state.announced();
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
    state.decline();
    release();
  }

  boolean hasSentInvitation() {
    return state.hasSentInvitation();
  }

  /** A link that has failed may have lost bytes, which later ones must not pass by the kernel. */
  boolean tryLeave() {
    return !frozen && writeCode() == 0 && switches.tryLeave();
  }

  void followToKernel() {
    switches.followToKernel();
    publish();
  }

  void notice(int kind, long value) {
    route.notice(kind, value, 0);
  }

  int read(ByteBuffer target) {
    if (frozen) {
      return 0;
    }
    if (inbox.unreadBytes() == 0) {
      return readCode();
    }
    int read = inbox.read(target);
    publish();
    return read;
  }

  private int readCode() {
    if (state.isClosed()) {
      return Link.BROKEN;
    }
    if (inbox.hasSenderLeft()) {
      return Link.LEFT;
    }
    return inbox.end() == 0 && state.isBroken() ? Link.BROKEN : inbox.end();
  }

  /** 0 while writes may go on or are frozen, and otherwise what they return. */
  int writeCode() {
    return frozen ? 0 : state.writeCode(inbox.end() == Link.ENDED);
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
    if (state.isBroken() || (route.isBound() && route.peer() != from)) {
      return;
    }
    boolean valid;
    if (kind == Message.DATA) {
      counters.add(Counter.RING_PACKETS, 1);
      valid =
          state.isClosed()
              || inbox.onData(message, Message.HEADER_BYTES, length - Message.HEADER_BYTES);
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
        state.onOpen();
        raiseEvent();
      }
      case Message.DECLINE -> {
        if (attached) {
          connection.explain(Reason.HANDSHAKE_FAILED);
        }
        state.onDecline();
        breakOff();
      }

      case Message.CREDIT -> {
        if (!outbox.onCredit(first, second)) {
          return false;
        }
        flush();
      }
      case Message.URGENT_INLINE -> urgentInlineAtPeer = first != 0;
      case Message.STOP -> {
        state.onStop(first);
        outbox.discard();
      }
      case Message.END -> {
        if (!state.isClosed() && !inbox.onEnd(first, second)) {
          return false;
        }
        route.notice(Message.END_RECEIVED, 0, 0);
      }
      case Message.END_RECEIVED -> state.onEndReceived();
      case Message.ABORT -> breakOff();
      default -> {
        return switches.onNotice(kind, first);
      }
    }
    return true;
  }

  void onPeerLost(Peer peer) {
    if (!state.isBroken() && route.isBound() && route.peer() == peer) {
      if (attached && !state.hasPeerStoppedReading()) {
        counters.add(Counter.RING_LOST_PEERS, 1);
      }
      breakOff();
      disposeIfDone();
    }
  }

  void abort() {
    if (!state.isBroken()) {
      route.notice(Message.ABORT, 0, 0);
      breakOff();
    }
  }

  void sever() {
    if (!state.hasPeerStoppedReading() && !state.isClosed()) {
      abort();
    }
  }

  private void breakOff() {
    state.breakOff();
    outbox.discard();
    publish();
    raiseEvent();
  }

  void close(boolean reset) {
    if (state.close()) {
      int code = reset ? Link.RESET : Link.ENDED;
      inbox.discard();
      if (!state.isBroken()) {
        switches.announce(Link.NEVER);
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
    } else if (!state.isClosed()) {
      decline();
    }
  }

  boolean isFlushed() {
    return state.isFlushed();
  }

  void trim() {
    if (!state.isClosed() && !state.isBroken()) {
      inbox.trim();
      outbox.trim();
    }
  }

  /** Service thread, without the lock. */
  void onTick() {
    if (attached && !state.isReleased()) {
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
    state.release();
    disposeIfDone();
  }

  private void disposeIfDone() {
    if (state.tryDispose()) {
      inbox.discard();
      outbox.discard();
      fabric.links().remove(this);
      services.budget().release(MEMORY_BYTES);
      counters.close();
    }
  }

  private void publish() {
    boolean over = state.isBroken() || state.isClosed();
    boolean left = inbox.hasSenderLeft(); // Then the stream goes on in the kernel.
    boolean ended = (over || inbox.end() != 0) && !left;
    int input = ended ? OP_READ | Watch.OP_END : left || inbox.unreadBytes() > 0 ? OP_READ : 0;
    boolean writable = over || state.hasPeerStoppedReading() || outbox.hasRoom();
    readiness.publish(frozen ? 0 : input | (writable ? OP_WRITE : 0));
  }

  private void raiseEvent() {
    services.loop().execute(() -> listener.run());
  }
}
