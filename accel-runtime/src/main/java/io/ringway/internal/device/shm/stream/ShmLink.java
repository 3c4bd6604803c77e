package io.ringway.internal.device.shm.stream;

import static java.nio.channels.SelectionKey.OP_READ;
import static java.nio.channels.SelectionKey.OP_WRITE;

import io.ringway.internal.device.shm.doorbell.ArmWord;
import io.ringway.internal.device.shm.doorbell.PeerAddress;
import io.ringway.internal.device.shm.doorbell.ReadyQueues;
import io.ringway.internal.device.shm.doorbell.SelectorArm;
import io.ringway.internal.device.shm.session.SlotHost;
import io.ringway.internal.device.shm.session.SlotOwner;
import io.ringway.internal.os.Linux;
import io.ringway.internal.os.Mapping;
import io.ringway.internal.ring.CorruptRingException;
import io.ringway.internal.ring.CqManager;
import io.ringway.internal.service.Services;
import io.ringway.internal.spi.Buffers;
import io.ringway.internal.spi.Connection;
import io.ringway.internal.spi.Link;
import io.ringway.internal.spi.RefCount;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.DataPath;
import io.ringway.internal.stats.format.Source;
import io.ringway.internal.stats.writer.Slot;
import io.ringway.internal.waiting.Arm;
import io.ringway.internal.waiting.Doorbells;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

/** One connection's two lanes, and what becomes of them when either end closes, fails or dies. */
final class ShmLink implements Link, SlotOwner {
  /** Trimming takes two looks at an idle link. After those it needs no more. */
  private static final int TICKS_UNTIL_SETTLED = 3;

  private final Services services;
  private final SlotHost session;
  private final Connection connection;
  private final LinkMemory memory;
  private final int slot;
  private final PeerAddress peer;
  private final Slot counters;
  private final ArmWord dataWait;
  private final ArmWord spaceWait;
  private final LaneReader reader;
  private final LaneWriter writer;
  private final RefCount references = new RefCount();
  private final AtomicBoolean aborted = new AtomicBoolean();
  private final ByteBuffer[] single = new ByteBuffer[1];

  /** 0 while all is well. Stands in for the end that a dead or cut-off peer cannot write. */
  private volatile int imposedEnd;

  // The service thread's alone.
  private long activityAtLastTick;
  private int idleTicks;
  private boolean severed;

  ShmLink(SlotHost session, Connection connection, LinkMemory memory, int slot, int peerSlot) {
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

  @Override
  public DataPath path() {
    return DataPath.SHM;
  }

  @Override
  public void inviteSwitch() {
    reader.invite();
    peer.raiseEvent();
  }

  @Override
  public boolean isSwitchInvited() {
    return writer.isInvited() && imposedEnd == 0;
  }

  @Override
  public void announceSwitch(long kernelBytes) {
    writer.announce(kernelBytes);
    peer.raiseEvent();
  }

  @Override
  public long announcedKernelBytes() {
    int knownEnd = imposedEnd;
    try {
      long announced = reader.announcedKernelBytes();
      if (announced != UNDECIDED) {
        return announced;
      }
      if (knownEnd == BROKEN || reader.end() == Lane.BROKEN) {
        return 0; // Switch at once, to a lane that reports the failure.
      }
      return knownEnd == 0 ? UNDECIDED : NEVER;
    } catch (CorruptRingException e) {
      fail(e);
      return 0;
    }
  }

  @Override
  public int read(ByteBuffer target) {
    int knownEnd = imposedEnd;
    if (knownEnd == BROKEN) {
      return BROKEN;
    }
    try {
      int read = reader.read(target);
      if (read > 0) {
        return read;
      }
      long end = reader.end();
      if (end == 0) {
        return knownEnd;
      }
      // The last bytes may have come in just before the end word.
      read = reader.read(target);
      return read > 0 ? read : reader.codeFor(end);
    } catch (CorruptRingException e) {
      return fail(e);
    }
  }

  @Override
  public int write(ByteBuffer source) {
    int length = source.remaining();
    try {
      if (isPeerReading() && writer.tryWriteWhole(source)) {
        return length;
      }
    } catch (CorruptRingException e) {
      return fail(e);
    }
    single[0] = source;
    try {
      return (int) write(single, 0, 1);
    } finally {
      single[0] = Buffers.EMPTY;
    }
  }

  @Override
  public long write(ByteBuffer[] sources, int offset, int count) {
    try {
      return isPeerReading() ? writer.write(sources, offset, count) : codeForWrite();
    } catch (CorruptRingException e) {
      return fail(e);
    }
  }

  private boolean isPeerReading() {
    return (imposedEnd | writer.readerState()) == 0;
  }

  private int codeForWrite() throws CorruptRingException {
    int state = writer.readerState();
    int code =
        switch (state) {
          case Lane.OPEN -> imposedEnd;
          case Lane.CLOSED -> ENDED;
          case Lane.RESET -> RESET;
          case Lane.BROKEN -> BROKEN;
          default -> throw new CorruptRingException("reader state", state);
        };
    if (imposedEnd == BROKEN) {
      return BROKEN;
    }
    return code == RESET && (reader.end() & Lane.BROKEN) == Lane.CLOSED ? RESET_AFTER_END : code;
  }

  @Override
  public long warm() {
    return reader.warm() + writer.warm();
  }

  @Override
  public boolean isReady(int op) {
    return op == OP_READ
        ? reader.isReadable() || imposedEnd != 0
        : writer.hasRoom() || !isPeerReading();
  }

  @Override
  public long unreadBytes() {
    return reader.unreadBytes();
  }

  @Override
  public long undeliveredBytes() {
    return writer.undeliveredBytes();
  }

  @Override
  public void setUrgentInline(boolean inline) {
    reader.setUrgentInline(inline);
  }

  @Override
  public boolean isUrgentInlineAtPeer() {
    return writer.isUrgentInline();
  }

  @Override
  public void shutdownOutput() {
    if (!aborted.get()) {
      writer.end(Lane.CLOSED);
    }
  }

  @Override
  public void refuseInput() {
    if (!aborted.get()) {
      reader.stop(Lane.CLOSED);
    }
  }

  @Override
  public void close(boolean reset) {
    if (!aborted.get()) {
      int state = reset ? Lane.RESET : Lane.CLOSED;
      reader.stop(state);
      writer.end(state);
    }
  }

  @Override
  public void abort() {
    fail(new CorruptRingException("count of kernel bytes", announcedKernelBytes()));
  }

  @Override
  public void sever() {
    if (isPeerReading() && breakLanes()) {
      severed = true;
      imposedEnd = RESET;
      onEvent();
    }
  }

  /** Resets the link because its memory holds garbage. That is an error completion. */
  private int fail(CorruptRingException cause) {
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
  public void trim() {
    try {
      writer.trim();
    } catch (CorruptRingException e) {
      fail(e);
    }
  }

  @Override
  public Arm openArm(Doorbells doorbells, Runnable onReady) {
    return new SelectorArm(doorbells, session, slot, onReady) {
      @Override
      public void armFor(int ops) {
        if ((ops & OP_READ) != 0) {
          arm(dataWait);
        }
        if ((ops & OP_WRITE) != 0) {
          arm(spaceWait);
        }
      }
    };
  }

  @Override
  public void armEvent(int op) {
    waitFor(op).arm(ReadyQueues.SERVICE_DOORBELL);
  }

  @Override
  public void sleep(int op, BooleanSupplier done, long timeoutNanos) {
    waitFor(op).sleep(done, timeoutNanos);
  }

  @Override
  public void wakeSleepers() {
    dataWait.wakeSleeper();
    spaceWait.wakeSleeper();
  }

  private ArmWord waitFor(int op) {
    return op == OP_READ ? dataWait : spaceWait;
  }

  @Override
  public boolean retain() {
    return references.retain();
  }

  @Override
  public void release() {
    if (references.release()) {
      services.loop().execute(this::dispose);
    }
  }

  /** Unmapping is the service thread's job, so its own calls below need no reference. */
  private void dispose() {
    writer.releaseBudget();
    memory.unmap();
    counters.close();
    connection.onLinkReleased();
    session.releaseSlot(slot);
  }

  @Override
  public void onEvent() {
    connection.onLinkEvent();
  }

  /** As the kernel would: a process that dies with input unread resets the connection. */
  @Override
  public void onPeerDied() {
    if (imposedEnd == 0) {
      imposedEnd = writer.undeliveredBytes() > 0 ? RESET : ENDED;
    }
    if (aborted.get() && !severed) {
      imposedEnd = BROKEN;
    }
    onEvent();
  }

  @Override
  public void onSessionDropped() {
    cut();
    onEvent();
  }

  @Override
  public void onTick() {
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
