package io.ringway.internal.device.shm.stream;

import io.ringway.internal.device.shm.doorbell.ArmWord;
import io.ringway.internal.device.shm.doorbell.PeerAddress;
import io.ringway.internal.device.shm.session.SlotHost;
import io.ringway.internal.device.shm.session.SlotOwner;
import io.ringway.internal.os.Linux;
import io.ringway.internal.os.Mapping;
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
  /** Trimming takes two looks at an idle link. After those it needs no more. */
  private static final int TICKS_UNTIL_SETTLED = 3;

  /** Most readers take a closed link's last bytes at once, and need not wait for a tick. */
  private static final int FIRST_LINGER_MILLIS = 20;

  private enum Stage {
    IN_USE,
    /** Released here, but the peer has pages to read, which this process's budget must pay for. */
    LINGERING,
    FREED
  }

  private final Services services;
  final SlotHost session;
  private final Connection connection;
  private final LinkMemory memory;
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
  volatile int imposedEnd;

  // The service thread's alone.
  private long activityAtLastTick;
  private int idleTicks;
  private boolean severed;
  private Stage stage = Stage.IN_USE;

  LinkLife(SlotHost session, Connection connection, LinkMemory memory, int slot, int peerSlot) {
    this.session = session;
    this.connection = connection;
    this.memory = memory;
    this.slot = slot;
    services = session.services();
    peer = new PeerAddress(session.peerDoorbells(), peerSlot);
    Linux linux = session.linux();
    Mapping mapping = memory.mapping();
    Lane in = memory.inbound();
    Lane out = memory.outbound();
    counters =
        services.stats().openRing(connection.counters(), CqManager.nameFor(in.shape().geometry()));
    dataWait = new ArmWord(linux, mapping, in.start() + Lane.DATA_ARM);
    spaceWait = new ArmWord(linux, mapping, out.start() + Lane.SPACE_ARM);
    ArmWord peerSpaceWait = new ArmWord(linux, mapping, in.start() + Lane.SPACE_ARM);
    ArmWord peerDataWait = new ArmWord(linux, mapping, out.start() + Lane.DATA_ARM);
    int flowTag = PeerAddress.flowTagOf(slot);
    reader = new LaneReader(mapping.buffer(), in, flowTag, peerSpaceWait, peer, counters);
    writer = new LaneWriter(mapping, out, peerDataWait, peer, counters, services);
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
      imposedEnd = RESET;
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
    imposedEnd = BROKEN;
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
      services.loop().execute(this::dispose);
    }
  }

  /** Unmapping is the service thread's job, so its own calls below need no reference. */
  private void dispose() {
    stage = Stage.LINGERING;
    counters.close();
    connection.onLinkReleased();
    freeIfRead();
    if (stage == Stage.LINGERING) {
      services.loop().after(FIRST_LINGER_MILLIS, this::freeIfRead);
    }
  }

  private void freeIfRead() {
    if (stage == Stage.LINGERING && (!isPeerReading() || writer.tryDiscardAll())) {
      stage = Stage.FREED;
      writer.releaseBudget();
      memory.unmap();
      session.releaseSlot(slot);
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
    if (imposedEnd == 0) {
      imposedEnd =
          writer.hasUnread(connection.counters().get(Counter.TX_KERNEL_BYTES)) ? RESET : ENDED;
    }
    if (aborted.get() && !severed) {
      imposedEnd = BROKEN;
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
      services
          .loop()
          .execute(this::freeIfRead); // Later, since the session is going through its slots.
      return;
    }
    if (!reader.isHeaderIntact()) {
      fail(new CorruptRingException("canary", 0));
    }
    long activity = reader.activity() + writer.activity();
    boolean idle = activity == activityAtLastTick;
    if (idle && idleTicks == 0 && writer.holdsSparePages() && !session.takeTurnToTrim()) {
      return;
    }
    idleTicks = idle ? Math.min(idleTicks + 1, TICKS_UNTIL_SETTLED) : 0;
    activityAtLastTick = activity;
    if (idleTicks < TICKS_UNTIL_SETTLED) {
      connection.onTick();
    }
  }
}
