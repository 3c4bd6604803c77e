package io.ringway.internal.device.shm.stream;

import io.ringway.internal.device.shm.arena.Place;
import io.ringway.internal.device.shm.doorbell.ArmWord;
import io.ringway.internal.device.shm.doorbell.PeerAddress;
import io.ringway.internal.device.shm.session.SlotHost;
import io.ringway.internal.device.shm.session.SlotOwner;
import io.ringway.internal.ring.CorruptRingException;
import io.ringway.internal.ring.CqManager;
import io.ringway.internal.service.Services;
import io.ringway.internal.spi.Connection;
import io.ringway.internal.spi.Link;
import io.ringway.internal.spi.RefCount;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.format.Source;
import io.ringway.internal.stats.writer.Slot;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * One connection's two lanes, and what becomes of them when either end closes, fails or dies. A
 * superclass and not a part, so that the data path has one object less to load.
 */
abstract class LinkLife implements Link, SlotOwner {
  /** The gauges of a link that has been idle for so long need no more looks. */
  private static final int TICKS_UNTIL_SETTLED = 3;

  private enum Stage {
    IN_USE,
    /** Released here, but the peer has pages to read, which this process's budget must pay for. */
    LINGERING,
    FREED
  }

  private final Services services;
  final SlotHost session;
  private final Connection connection;
  private final Place place;
  final int slot;
  final PeerAddress peer;
  private final Slot counters;
  final ArmWord dataWait;
  final ArmWord spaceWait;
  final LaneReader reader;
  final LaneWriter writer;
  private final RefCount references = new RefCount();
  private final AtomicBoolean aborted = new AtomicBoolean();

  /** 0 while all is well. Stands in for the end that a dead or cut-off peer cannot write. */
  private volatile int imposedEnd;

  // The service thread's alone.
  private long activityAtLastTick;
  private int idleTicks;
  private boolean severed;
  private Stage stage = Stage.IN_USE;

  LinkLife(SlotHost session, Connection connection, Lane in, Lane out) {
    this.session = session;
    this.connection = connection;
    place = in.place();
    slot = place.slot();
    services = session.services();
    peer = new PeerAddress(session.peerDoorbells(), slot);
    counters =
        services.stats().openRing(connection.counters(), CqManager.nameFor(in.shape().geometry()));
    dataWait = armWord(in, Lane.DATA_ARM);
    spaceWait = armWord(out, Lane.SPACE_ARM);
    reader = new LaneReader(in, peer, counters, this::fail);
    writer = new LaneWriter(out, peer, counters, session);
  }

  private ArmWord armWord(Lane lane, int field) {
    return new ArmWord(session.linux(), place.pages(), lane.start() + field);
  }

  final int imposedEnd() {
    return imposedEnd;
  }

  private void impose(int end) {
    imposedEnd = end;
    reader.stopped = true;
    writer.stopped = true;
  }

  final boolean isPeerReading() {
    return (imposedEnd | writer.readerState()) == 0;
  }

  @Override
  public final void shutdownOutput() {
    if (!aborted.get()) {
      writer.end(Lane.CLOSED);
    }
  }

  @Override
  public final void refuseInput() {
    if (!aborted.get()) {
      reader.stop(Lane.CLOSED);
    }
  }

  @Override
  public final void close(boolean reset) {
    if (!aborted.get()) {
      int state = reset ? Lane.RESET : Lane.CLOSED;
      reader.stop(state);
      writer.end(state);
    }
  }

  @Override
  public final void abort() {
    if (reader.end() == Lane.BROKEN) {
      cut(); // The peer gave up the link, and has reported why.
    } else {
      fail(new CorruptRingException("count of kernel bytes", announcedKernelBytes()));
    }
  }

  @Override
  public final void sever() {
    if (isPeerReading() && breakLanes()) {
      severed = true;
      impose(RESET);
      onEvent();
    }
  }

  /** Resets the link because its memory holds garbage. That is an error completion. */
  final int fail(CorruptRingException cause) {
    if (cut() && retain()) {
      // Here and now, since the program may exit as soon as it hears of the reset.
      Source source = Source.of(connection.remoteAddress());
      services.tracer().errors().report(connection.counters(), source, cause);
      services.loop().execute(this::countFailure);
    }
    return BROKEN;
  }

  private void countFailure() {
    counters.add(Counter.RING_ERROR_COMPLETIONS, 1);
    connection.onLinkEvent();
    release();
  }

  /** Marks both lanes broken, so that neither end takes a cut stream for a whole one. */
  private boolean cut() {
    impose(BROKEN);
    return breakLanes();
  }

  private boolean breakLanes() {
    if (aborted.getAndSet(true)) {
      return false;
    }
    writer.markBroken();
    reader.stop(Lane.BROKEN);
    peer.raiseEvent();
    return true;
  }

  @Override
  public final boolean retain() {
    return references.retain();
  }

  @Override
  public final void release() {
    if (references.release()) {
      session.tidyUp(this::dispose);
    }
  }

  /** Letting go is the service thread's job, so its own calls below need no reference. */
  private void dispose() {
    stage = Stage.LINGERING;
    counters.close();
    connection.onLinkReleased();
    freeIfRead();
  }

  private void freeIfRead() {
    if (stage == Stage.LINGERING && (writer.tryDiscardAll() || !isPeerReading())) {
      stage = Stage.FREED;
      writer.releaseBudget();
      session.slots().letGo(place);
    }
  }

  @Override
  public final void onEvent() {
    if (stage == Stage.IN_USE) {
      connection.onLinkEvent();
    }
  }

  /** As the kernel would: a process that dies with input unread resets the connection. */
  @Override
  public final void onPeerDied() {
    writer.onReaderDied();
    if (imposedEnd == 0) {
      impose(writer.hasUnread(connection.counters().get(Counter.TX_KERNEL_BYTES)) ? RESET : ENDED);
    }
    if (aborted.get() && !severed) {
      impose(BROKEN);
    }
    onEvent();
  }

  @Override
  public final void onSessionDropped() {
    cut();
    onEvent();
  }

  @Override
  public final void onTick() {
    if (stage != Stage.IN_USE) {
      freeIfRead();
      return;
    }
    try {
      reader.checkPage();
    } catch (CorruptRingException e) {
      fail(e);
    }
    long activity = reader.activity() + writer.activity();
    boolean idle = activity == activityAtLastTick;
    idleTicks = idle ? Math.min(idleTicks + 1, TICKS_UNTIL_SETTLED) : 0;
    activityAtLastTick = activity;
    if (idleTicks < TICKS_UNTIL_SETTLED || writer.isGrown()) {
      connection.onTick();
    }
  }
}
