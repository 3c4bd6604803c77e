package io.ringway.internal.device.shm.datagram;

import io.ringway.internal.device.shm.doorbell.ArmWord;
import io.ringway.internal.device.shm.doorbell.PeerAddress;
import io.ringway.internal.device.shm.doorbell.SelectorArm;
import io.ringway.internal.device.shm.session.Session;
import io.ringway.internal.device.shm.session.SlotOwner;
import io.ringway.internal.os.Mapping;
import io.ringway.internal.ring.CorruptRingException;
import io.ringway.internal.ring.CqManager;
import io.ringway.internal.ring.Ordered;
import io.ringway.internal.spi.DatagramSource;
import io.ringway.internal.spi.RefCount;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.DataPath;
import io.ringway.internal.stats.format.Source;
import io.ringway.internal.stats.writer.Slot;
import io.ringway.internal.trace.Heading;
import io.ringway.internal.trace.Payload;
import io.ringway.internal.trace.Tracer;
import io.ringway.internal.waiting.Arm;
import io.ringway.internal.waiting.Doorbells;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * The receiver's end of one sender's ring. It outlasts both the sender, until it is drained, and
 * its own stop, until the sender has seen that and the stranded datagrams can be counted exactly.
 */
final class InboundRing implements DatagramSource, SlotOwner {
  private static final AtomicReferenceFieldUpdater<InboundRing, Intake> INTAKE =
      AtomicReferenceFieldUpdater.newUpdater(InboundRing.class, Intake.class, "intake");

  /** What the stats know of the ring. */
  private enum Books {
    BLANK,
    PATH_SHOWN,
    CLOSED
  }

  private final ShmDatagramPort port;
  private final Session session;
  private final int slot;
  private final int generation;
  private final InetSocketAddress sender;
  private final Mapping mapping;
  private final ByteBuffer memory;
  private final int cqDepth;
  private final Slot counters;
  private final CqManager cq;
  private final ArmWord dataWait;
  private final RefCount references = new RefCount();
  private final long openedNanos = System.nanoTime();

  private volatile Intake intake = Intake.OPEN;
  private volatile boolean senderDied;

  // The receiving thread's. The service thread reads the bytes for a gauge.
  private long delivered;
  private long deliveredBytes;
  private long claimed;

  // Guarded by this.
  private long drops;
  private long stranded;
  private long queuedBytes;
  private Books books = Books.BLANK;

  // The service thread's alone.
  private int ticks;
  private int ticksStopped;
  private InboundPhase phase = InboundPhase.SERVING;

  InboundRing(
      ShmDatagramPort port,
      int generation,
      InetSocketAddress sender,
      Session session,
      int slot,
      DatagramLane lane,
      Mapping mapping) {
    this.port = port;
    this.generation = generation;
    this.sender = sender;
    this.session = session;
    this.slot = slot;
    this.mapping = mapping;
    memory = mapping.buffer();
    cqDepth = lane.geometry().cqDepth();
    counters =
        session
            .services()
            .stats()
            .openRing(port.socket().counters(), CqManager.nameFor(lane.geometry()), sender);
    cq = CqManager.open(memory, lane.ring(), counters);
    dataWait = new ArmWord(session.linux(), mapping, DatagramLane.DATA_ARM);
  }

  @Override
  public void start() {
    if (generation != port.generation()) {
      port.socket().withdraw(this);
    } else {
      Ordered.compareAndSetInt(
          memory, DatagramLane.RECEIVER_STATE, DatagramLane.WAITING, DatagramLane.OPEN);
    }
  }

  private int receiverState() {
    return Ordered.getIntAcquire(memory, DatagramLane.RECEIVER_STATE);
  }

  /** Not before the first datagram, since the sender may decline the ring. */
  private synchronized void showPath() {
    if (books == Books.BLANK && receiverState() == DatagramLane.OPEN) {
      books = Books.PATH_SHOWN;
      port.socket().enterPath(DataPath.SHM);
    }
  }

  @Override
  public @Nullable InetSocketAddress receive(ByteBuffer target) {
    return Tracer.isOn() ? takeAndTrace(target) : take(target);
  }

  /** The trace gets the whole datagram, also if the program has room for a part only. */
  private @Nullable InetSocketAddress takeAndTrace(ByteBuffer target) {
    if (!cq.hasPacket()) {
      return null;
    }
    ByteBuffer whole = ByteBuffer.allocate(DatagramLane.LONGEST_DATAGRAM);
    if (take(whole) == null) {
      return null;
    }
    port.trace(Heading.RX, sender, Payload.remainingIn(whole.flip()));
    target.put(whole.limit(Math.min(whole.limit(), target.remaining())));
    return sender;
  }

  private @Nullable InetSocketAddress take(ByteBuffer target) {
    int start = target.position();
    try {
      if (intake.isBroken() || !cq.poll()) {
        return null;
      }
      int length = 0;
      while (true) {
        length += cq.packetLength();
        boolean more = cq.hasMore();
        copyPacket(target);
        if (!more) {
          break;
        }
        if (length > DatagramLane.LONGEST_DATAGRAM || !cq.poll() || cq.packetLength() == 0) {
          throw new CorruptRingException("length of a datagram in parts", length);
        }
      }
      if (delivered == 0) {
        showPath();
      }
      deliveredBytes += length;
      Ordered.putLongRelease(memory, DatagramLane.DELIVERED, ++delivered);
      if (receiverState() == DatagramLane.LEAVING) {
        claimed = Ordered.getLongAcquire(memory, DatagramLane.PUBLISHED);
        Ordered.putLongRelease(memory, DatagramLane.CLAIMED, claimed);
      }
      return sender;
    } catch (CorruptRingException e) {
      target.position(start);
      fail(e);
      return null;
    }
  }

  private void copyPacket(ByteBuffer target) throws CorruptRingException {
    if (cq.flowTag() != PeerAddress.flowTagOf(slot)) {
      throw cq.blame(new CorruptRingException("flow tag", cq.flowTag()));
    }
    int position = target.position();
    int bytes = Math.min(cq.packetLength(), target.remaining());
    target.put(position, memory, cq.packetOffset(), bytes).position(position + bytes);
    cq.release();
  }

  private synchronized void fail(CorruptRingException cause) {
    if (intake.isBroken()) {
      return;
    }
    INTAKE.updateAndGet(this, Intake::onGarbage);
    revoke();
    counters.add(Counter.RING_ERROR_COMPLETIONS, 1);
    session.services().tracer().errors().report(port.socket().counters(), Source.of(sender), cause);
    session.services().loop().execute(() -> port.socket().withdraw(this));
  }

  @Override
  public boolean isReady() {
    return cq.hasPacket() && intake.delivers();
  }

  @Override
  public boolean isEnding() {
    return intake != Intake.OPEN || delivered < claimed || isSenderGone();
  }

  private boolean isSenderGone() {
    return senderDied
        || Ordered.getIntAcquire(memory, DatagramLane.SENDER_STATE) == DatagramLane.ENDED;
  }

  @Override
  public Arm openArm(Doorbells doorbells, Runnable onReady) {
    return new SelectorArm(doorbells, session, slot, onReady) {
      @Override
      public void armFor(int ops) {
        arm(dataWait.address());
      }
    };
  }

  /** Sends the sender back to the kernel as soon as that cannot reorder its datagrams. */
  synchronized void askSenderToLeave() {
    if (retain()) {
      DatagramLane.askToLeave(memory);
      release();
    }
  }

  /** Whether a send may yet be under way. */
  boolean isHeldBySender() {
    if (!retain()) {
      return false;
    }
    boolean held = !isSenderGone();
    release();
    return held;
  }

  /** Sends the sender back to the kernel at once. What it has published is still delivered. */
  void revoke() {
    if (retain()) {
      INTAKE.updateAndGet(this, Intake::onRevoke);
      Ordered.getAndSetInt(memory, DatagramLane.RECEIVER_STATE, DatagramLane.ENDED);
      release();
    }
  }

  @Override
  public void stop() {
    revoke();
    synchronized (this) {
      settle(true);
      INTAKE.updateAndGet(this, Intake::onStop);
    }
    session.services().loop().execute(this::review);
  }

  /** Counts the drops so far. Any thread may call it. */
  synchronized void refreshDrops() {
    settle(intake.isStopped());
  }

  /**
   * Counts a revoked ring for the last time. A send that is still under way is then the sender's to
   * count.
   */
  synchronized void closeBooks() {
    if (books == Books.CLOSED || !retain()) {
      return;
    }
    settle(true);
    if (Ordered.getAndSetInt(memory, DatagramLane.SENDER_STATE, DatagramLane.ENDED)
        == DatagramLane.ENDED) {
      settle(true);
    }
    books = Books.CLOSED;
    release();
  }

  /**
   * Counts the drops that no completion has reported, and, if nothing more will be received, the
   * datagrams that are still in the ring. Any thread may call it.
   */
  private synchronized void settle(boolean forGood) {
    if (books == Books.CLOSED || !retain()) {
      return;
    }
    try {
      drops = cq.settleDrops(System.nanoTime() - openedNanos); // No send takes under a nanosecond.
    } catch (CorruptRingException e) {
      fail(e);
    }
    long queued = 0;
    if (forGood) {
      long published = Ordered.getLongAcquire(memory, DatagramLane.PUBLISHED);
      long read = Ordered.getLongAcquire(memory, DatagramLane.DELIVERED);
      long more = Math.min(published - read, cqDepth) - stranded;
      if (more > 0) {
        stranded += more;
        port.device().onStranded(more);
      }
      counters.set(Counter.RING_SOFTWARE_DROPS, stranded);
      Ordered.putLongRelease(memory, DatagramLane.SETTLED, drops + Math.max(published, read));
    } else {
      queued = Ordered.getLongAcquire(memory, DatagramLane.PUBLISHED_BYTES) - deliveredBytes;
      queued = Math.max(0, Math.min(queued, memory.capacity()));
      if (queued > 0) {
        showPath();
      }
    }
    Ordered.putLongRelease(memory, DatagramLane.COUNTED_AS_LOST, drops + stranded);
    if (queued != queuedBytes) {
      port.socket().addQueuedBytes(queued - queuedBytes);
      queuedBytes = queued;
    }
    release();
  }

  @Override
  public void onEvent() {
    port.socket().wake();
    review();
  }

  @Override
  public void onTick() {
    if (++ticks == InboundPhase.SENDER_TIMEOUT_TICKS) {
      Ordered.compareAndSetInt(
          memory, DatagramLane.SENDER_STATE, DatagramLane.WAITING, DatagramLane.ENDED);
    }
    ticksStopped += intake.isStopped() ? 1 : 0;
    review();
  }

  @Override
  public void onPeerDied() {
    senderDied = true;
    onEvent();
  }

  @Override
  public void onSessionDropped() {
    revoke();
    onPeerDied();
  }

  private void review() {
    if (phase == InboundPhase.FINISHED) {
      return;
    }
    // Read first: once the sender has gone, its counts and the ring's contents are final.
    boolean gone = isSenderGone();
    Intake seen = intake;
    settle(seen.isStopped());
    InboundPhase before = phase;
    phase = before.next(seen, gone, gone && !cq.hasPacket(), ticksStopped);
    if (phase == InboundPhase.FINISHED) {
      closeBooks();
      release();
    } else if (phase != before) {
      port.socket().withdraw(this);
    }
  }

  @Override
  public boolean retain() {
    return references.retain();
  }

  @Override
  public void release() {
    if (references.release()) {
      session.services().loop().execute(this::dispose);
    }
  }

  private void dispose() {
    port.forget(this);
    mapping.unmap();
    counters.close();
    session.slots().giveBack(slot);
  }
}
