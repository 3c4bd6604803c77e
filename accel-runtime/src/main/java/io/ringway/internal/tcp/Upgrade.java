package io.ringway.internal.tcp;

import io.ringway.internal.config.Role;
import io.ringway.internal.os.Linux;
import io.ringway.internal.spi.Connection;
import io.ringway.internal.spi.Device;
import io.ringway.internal.spi.Fingerprint;
import io.ringway.internal.spi.Link;
import io.ringway.internal.spi.Meeting;
import io.ringway.internal.spi.OpenConnections;
import io.ringway.internal.stats.DataPath;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.writer.SocketSlot;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Decides when a stream asks for a link, and is the stream's face towards the device. */
final class Upgrade implements Connection {

  /** The two ends count their traffic apart, so one may have given up before the other asks. */
  private static final int MAX_ATTEMPTS = 4;

  /** After so many reads and writes with no offer, a server turns to the handshake at once. */
  private static final int OPERATIONS_IN_MEETING = 16;

  /** Both ends hear of a shortage together and rest alike, so their next attempts meet. */
  private static final long FIRST_REST_MILLIS = 1000;

  private static final long LONGEST_REST_MILLIS = 32_000;

  private static final int URGENT_ONE_IN = 8;

  private enum Phase {
    COUNTING,
    /** With a known peer, on the program's threads. */
    MEETING,
    /** On the service thread. */
    UNDER_WAY,
    /** Refused for a shortage, which a later attempt may find over. */
    RESTING,
    OVER
  }

  private final Streams streams;
  private final Stream stream;
  private final KernelSocket kernel;
  private final SocketSlot counters;
  private final Role role;
  private final InetSocketAddress local;
  private final InetSocketAddress remote;
  private final AtomicReference<Phase> phase = new AtomicReference<>(Phase.OVER);

  /** Counted by the reader and the writer with no lock: a lost count only delays the upgrade. */
  private int operationsLeft;

  /** A known peer is met at the first read or write, ahead of the count. */
  private boolean meetsEarly;

  private volatile @Nullable EagerWait eagerWait;
  private volatile @Nullable Meeting meeting;

  // Set before the stream is in use, if it may lead to another network namespace.
  private @Nullable OpenConnections open;
  private @Nullable SynWitness witness;

  // The service thread's alone.
  private @Nullable Device device;
  private @Nullable Device passedBy;
  private int attempts;
  private long restMillis;
  private @Nullable ResetWatch resetWatch;

  Upgrade(
      Streams streams,
      Stream stream,
      KernelSocket kernel,
      SocketSlot counters,
      Role role,
      InetSocketAddress local,
      InetSocketAddress remote) {
    this.streams = streams;
    this.stream = stream;
    this.kernel = kernel;
    this.counters = counters;
    this.role = role;
    this.local = local;
    this.remote = remote;
  }

  void enlist(OpenConnections connections, SynWitness synWitness) {
    open = connections;
    witness = synWitness;
    connections.add(this);
  }

  void onClose() {
    cancel();
    streams.history.onClosed(this, streams.operationsBeforeUpgrade());
    if (open != null) {
      open.remove(this);
    }
  }

  void beginAfter(int operations, boolean mayMeetEarly) {
    operationsLeft = operations;
    meetsEarly = mayMeetEarly && streams.history.expectsToLast(this);
    phase.set(Phase.COUNTING);
  }

  void beginEagerly() {
    // What runs on another host cannot be known without waiting for its answer.
    if (isWithinOneAddress()) {
      eagerWait = new EagerWait();
    }
    beginAfter(0, false);
    countOperation();
  }

  void countOperation() {
    Phase now = phase.get();
    if (now == Phase.COUNTING && (--operationsLeft <= 0 || meetsEarly)) {
      begin();
    } else if (now == Phase.MEETING) {
      Meeting current = meeting;
      if (current != null) {
        current.look();
        // The client may be waiting in a handshake instead, as at an address that is new to it.
        if (--operationsLeft == -OPERATIONS_IN_MEETING && !isClient() && stream.link() == null) {
          streams.onServiceThread(() -> takeOver(current));
        }
      }
    }
  }

  private void begin() {
    if (!phase.compareAndSet(Phase.COUNTING, Phase.MEETING)) {
      return;
    }
    // An eager write waits for the outcome, and so takes no further step of a meeting.
    Meeting begun = streams.isEager() ? null : streams.meetKnownPeer(this);
    meetsEarly = false;
    if (begun != null) {
      operationsLeft = Math.max(0, operationsLeft);
      stream.setLinkFresh(true);
      meeting = begun;
      streams.loop().soon(() -> takeOver(begun));
    } else if (endMeetingInVain()) {
      if (isUrgent()) {
        streams.onServiceThread(this::attempt);
      } else {
        streams.loop().soon(this::attempt);
      }
    }
  }

  /**
   * A peer at another address is mostly remote, and waking the service thread to learn that would
   * slow each short connection. One in so many still tries at once, by a rule that both ends share,
   * so that two containers with only short connections get to know each other.
   */
  private boolean isUrgent() {
    return isLinkLikely() || clientAddress().getPort() / 2 % URGENT_ONE_IN == 0;
  }

  private boolean isLinkLikely() {
    return streams.isEager() || streams.hasFabric() || isWithinOneAddress();
  }

  /** Service thread. Finishes what the meeting has left undone, if the connection is still open. */
  private void takeOver(Meeting ending) {
    if (meeting != ending) {
      return;
    }
    ending.end();
    meeting = null;
    stream.setLinkFresh(false);
    Link link = stream.link();
    if (link != null && !stream.isClosed()) {
      watchForReset(link);
      stream.wakeAll();
    } else if (endMeetingInVain()) {
      attempt();
    }
  }

  /** Returns whether a handshake must follow. After an early meeting the count goes on instead. */
  private boolean endMeetingInVain() {
    boolean due = operationsLeft <= 0;
    return phase.compareAndSet(Phase.MEETING, due ? Phase.UNDER_WAY : Phase.COUNTING) && due;
  }

  boolean isEagerlyUnderWay() {
    return streams.isEager() && (phase.get() == Phase.UNDER_WAY || stream.link() != null);
  }

  void beforeWrite() {
    EagerWait wait = eagerWait;
    if (wait != null) {
      wait.await(() -> streams.onServiceThread(this::stopWaitingInVain));
      stopWaiting();
    }
  }

  private void stopWaitingInVain() {
    if (device != null && eagerWait != null && !device.isPeerUpgrading(this)) {
      stopWaiting();
    }
  }

  void stopWaiting() {
    EagerWait wait = eagerWait;
    if (wait != null) {
      eagerWait = null;
      wait.end();
    }
  }

  private void cancel() {
    stopWaiting();
    if (phase.getAndSet(Phase.OVER) == Phase.UNDER_WAY) {
      if (isLinkLikely()) {
        streams.onServiceThread(this::withdraw);
      } else {
        streams.loop().soon(this::withdraw);
      }
    }
    Meeting current = meeting;
    if (current != null) {
      current.end();
    }
  }

  private void withdraw() {
    if (device != null) {
      device.withdraw(this);
    }
  }

  private void attempt() {
    if (stream.isClosed()) {
      return;
    }
    try {
      askDevice();
    } catch (RuntimeException | Error unexpected) {
      explain(Reason.HANDSHAKE_FAILED);
      cancel(); // No retry: the device may hold half of this attempt.
      throw unexpected;
    }
  }

  private void askDevice() {
    device = streams.deviceFor(this, passedBy);
    if (device == null) {
      fallBack(Reason.REMOTE_PEER);
      return;
    }
    if (attempts == 0
        && restMillis == 0) { // A retry keeps the last verdict until it has a new one.
      explain(Reason.UPGRADING);
    }
    try {
      device.upgrade(this);
    } catch (IOException e) {
      fallBack(streams.explainLoadFailure(e));
    }
  }

  @Override
  public InetSocketAddress localAddress() {
    return local;
  }

  @Override
  public InetSocketAddress remoteAddress() {
    return remote;
  }

  @Override
  public boolean isClient() {
    return role == Role.CLIENT;
  }

  @Override
  public @Nullable Fingerprint fingerprint() {
    try {
      return witness == null ? null : witness.fingerprint(Linux.load());
    } catch (IOException notLoaded) {
      return null;
    }
  }

  @Override
  public SocketSlot counters() {
    return counters;
  }

  @Override
  public boolean testDescriptor(IntPredicate test) {
    // Open afterwards means that the number was still this socket's during the test.
    return test.test(kernel.descriptor()) && kernel.isOpen() && !stream.isClosed();
  }

  @Override
  public void explain(Reason reason) {
    counters.reason(reason);
  }

  @Override
  public void fallBack(Reason reason) {
    explain(reason);
    if (reason == Reason.MEMORY_LIMIT
        || reason == Reason.PEER_MEMORY_LIMIT
        || reason == Reason.NO_MAPPINGS) {
      rest();
      return;
    }
    boolean again =
        switch (reason) {
          case TOO_MANY_HANDSHAKES -> true;
          case PLAIN_PEER, PEER_NOT_FOUND, FABRIC_UNANSWERED, HANDSHAKE_FAILED, NO_DESCRIPTORS ->
              ++attempts < MAX_ATTEMPTS;
          default -> false;
        };
    passedBy = null; // The peer may have been late for an earlier device.
    boolean unanswered =
        reason == Reason.PLAIN_PEER
            || reason == Reason.PEER_NOT_FOUND
            || reason == Reason.FABRIC_UNANSWERED;
    operationsLeft = unanswered ? 0 : streams.operationsBeforeUpgrade();
    phase.compareAndSet(Phase.UNDER_WAY, again ? Phase.COUNTING : Phase.OVER);
    stopWaiting();
  }

  @Override
  public boolean hasOtherDevice() {
    return streams.deviceFor(this, device) != null;
  }

  @Override
  public void passOn(Reason reason) {
    if (hasOtherDevice()) {
      passedBy = device;
      attempt();
    } else {
      fallBack(reason);
    }
  }

  private void rest() {
    restMillis = Math.max(FIRST_REST_MILLIS, Math.min(2 * restMillis, LONGEST_REST_MILLIS));
    operationsLeft = 0;
    if (phase.compareAndSet(Phase.UNDER_WAY, Phase.RESTING)) {
      streams.loop().after(restMillis, () -> phase.compareAndSet(Phase.RESTING, Phase.COUNTING));
    }
    stopWaiting();
  }

  @Override
  public boolean attach(Link link) {
    explain(Reason.RING_READY);
    boolean attached = stream.attach(link);
    phase.set(Phase.OVER);
    if (attached && meeting == null) {
      watchForReset(link);
    }
    return attached;
  }

  private void watchForReset(Link link) {
    boolean crossesNetwork =
        link.path() != DataPath.SHM || (witness != null && !isWithinOneAddress());
    resetWatch = new ResetWatch(streams.loop(), stream, kernel, crossesNetwork);
    resetWatch.start();
  }

  @Override
  public void onLinkEvent() {
    if (resetWatch != null && streams.loop().mayHaveLostWork()) {
      resetWatch.run();
    }
    stream.catchUpWithHolds();
  }

  @Override
  public void onTick() {
    stream.onTick();
  }

  @Override
  public void onLinkReleased() {
    if (resetWatch != null) {
      resetWatch.stop();
    }
    counters.close();
  }
}
