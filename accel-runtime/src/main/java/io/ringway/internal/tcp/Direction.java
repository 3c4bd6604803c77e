package io.ringway.internal.tcp;

import io.ringway.internal.jdk.RawMemory;
import io.ringway.internal.jdk.SocketEvents;
import io.ringway.internal.jdk.VirtualThreads;
import io.ringway.internal.spi.Link;
import io.ringway.internal.spi.QuickLane;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.writer.SocketSlot;
import io.ringway.internal.trace.Tracer;
import io.ringway.internal.waiting.ChoreLock;
import io.ringway.internal.waiting.Spinner;
import io.ringway.internal.waiting.Wait;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousCloseException;
import java.nio.channels.ClosedChannelException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What the two directions of a stream share: one user at a time, and waiting on the link. Closing,
 * switching and trimming never wait for that user: they are the chores of a {@link ChoreLock}.
 */
@SuppressWarnings("serial") // Never serialised.
abstract sealed class Direction extends ChoreLock implements Wait, BooleanSupplier
    permits KernelInbound, KernelOutbound {

  final Stream stream;
  final StreamOwner owner;
  final KernelSocket kernel;
  final SocketSlot counters;
  final ByteBuffer[] single = new ByteBuffer[1];

  private final int op;
  private final Spinner spinner;

  private volatile boolean shut;
  private volatile boolean askedToLeave;
  private volatile @Nullable Link active;
  private volatile @Nullable Thread parked;
  private boolean retired;

  // See QuickLane.addressOf.
  private long byteCount;
  private long packetCount;

  Direction(
      Stream stream,
      StreamOwner owner,
      KernelSocket kernel,
      SocketSlot counters,
      int op,
      Spinner spinner) {
    this.stream = stream;
    this.owner = owner;
    this.kernel = kernel;
    this.counters = counters;
    this.op = op;
    this.spinner = spinner;
  }

  /** Brings this direction up to date with the link's state. Runs under the lock. */
  abstract void catchUpWith(Link link);

  /** The same as a chore, when no read or write is under way. */
  void catchUpBetweenCalls(Link link) {
    catchUpWith(link);
  }

  final void findCounters(Counter bytes, Counter packets) {
    byteCount = QuickLane.addressOf(counters, bytes);
    packetCount = QuickLane.addressOf(counters, packets);
  }

  /** Returns false if the slot must do the counting. */
  final boolean tryCountQuickly(int bytes) {
    if (byteCount == 0) {
      return false;
    }
    RawMemory.addToLong(byteCount, bytes);
    RawMemory.addToLong(packetCount, 1);
    return true;
  }

  /** See {@link QuickLane#prefetch}. */
  final void prefetch() {
    long count = byteCount;
    if (count != 0) {
      RawMemory.prefetch(count);
    }
    RawMemory.prefetch(stream);
  }

  /** Ends a call that {@link #tryEnterQuickly} let in, and wakes the peer if it has asked. */
  final void leaveQuickly(QuickLane lane) {
    boolean leaving = beginLeaving();
    boolean done = false;
    try {
      done = leaving && !lane.isPeerArmed();
    } finally { // Even one load can overflow the stack, and other threads spin until this is over.
      if (done) {
        finishLeaving();
      } else {
        wakePeerAndLeave(lane, leaving);
      }
    }
  }

  private void wakePeerAndLeave(QuickLane lane, boolean leaving) {
    if (leaving) {
      stay();
    }
    try {
      if (lane.isPeerArmed()) {
        lane.wakePeer();
      }
    } finally {
      leave();
    }
  }

  /** Whether nothing wants to see a call on its way: no trace, no recording and no interrupt. */
  static boolean isUnobserved(boolean blocking) {
    return !Tracer.isOn()
        && !SocketEvents.hasStarted()
        && !(blocking && Thread.currentThread().isInterrupted());
  }

  @Override
  protected boolean isUsual() {
    return active != null && !shut && !stream.isClosed();
  }

  /** The link, once this direction's bytes go over it. */
  final @Nullable Link activeLink() {
    return active;
  }

  final boolean isOnLink() {
    return active != null;
  }

  final void switchTo(Link link) {
    active = link;
    stream.onSwitched(link);
  }

  final void switchToKernel() {
    active = null;
    owner.recheckInSelectors();
  }

  /**
   * Ends the wait in progress, so that a blocked writer can leave the link. A wake-up must follow.
   */
  final void askToLeave() {
    askedToLeave = true;
  }

  final void forgetAskToLeave() {
    if (askedToLeave) {
      askedToLeave = false;
    }
  }

  final boolean isShut() {
    return shut;
  }

  final void shut() {
    shut = true;
  }

  /** Takes the lock, which keeps the link mapped until {@link #leave}. */
  final void enter() throws ClosedChannelException {
    lock();
    if (stream.isClosed()) {
      leave();
      throw new ClosedChannelException();
    }
  }

  final void leave() {
    unlock();
  }

  /**
   * For a holder of the lock between two steps of a long call. A close's chores wait for its end.
   */
  final void catchUpWithLink() {
    Link link = stream.link();
    if (link != null && !stream.isClosed()) {
      catchUpWith(link);
    }
  }

  /** Waits for the read or write in progress to end. */
  final void awaitIdle() {
    lock();
    leave();
  }

  @Override
  protected final void doChores() {
    if (retired) {
      return;
    }
    retired = stream.isClosed();
    Link link = stream.link();
    try {
      if (link != null) {
        catchUpBetweenCalls(link);
      }
    } finally {
      if (retired) {
        stream.onUserRetired();
      }
    }
  }

  /** Blocking I/O on an interrupted thread closes the channel, even when it need not wait. */
  final void failIfInterrupted() throws AsynchronousCloseException {
    if (Thread.currentThread().isInterrupted()) {
      owner.beginBlocking();
      owner.endBlocking();
    }
  }

  /** Waits until the link is ready, the direction is shut or closed, or the time has passed. */
  final void await(long timeoutNanos) throws IOException {
    spinner.await(this, true, timeoutNanos);
    failIfInterrupted();
  }

  /** Returns whether a wait would be over, having spun for that but not slept. */
  final boolean spin() throws IOException {
    return spinner.spinFor(this);
  }

  @Override
  public final boolean poll() {
    return getAsBoolean();
  }

  @Override
  public final void sleep(long timeoutNanos) throws AsynchronousCloseException {
    Link link = stream.requireLink();
    owner.beginBlocking();
    try {
      if (VirtualThreads.isCurrentVirtual()) {
        park(link, timeoutNanos);
      } else {
        link.sleep(op, this, timeoutNanos == FOREVER ? 0 : timeoutNanos);
      }
    } finally {
      owner.endBlocking();
    }
  }

  private void park(Link link, long timeoutNanos) {
    parked = Thread.currentThread();
    link.armEvent(op);
    if (!getAsBoolean()) {
      if (timeoutNanos == FOREVER) {
        LockSupport.park(this);
      } else {
        LockSupport.parkNanos(this, timeoutNanos);
      }
    }
    parked = null;
  }

  final void unpark() {
    LockSupport.unpark(parked);
  }

  static long nanosUntil(long deadline) throws SocketTimeoutException {
    if (deadline == FOREVER) {
      return FOREVER;
    }
    long left = deadline - System.nanoTime();
    if (left <= 0) {
      throw new SocketTimeoutException("Read timed out");
    }
    return left;
  }

  /** Whether a wait is over. */
  @Override
  public final boolean getAsBoolean() {
    Link link = active;
    return link == null
        || link.isReady(op)
        || shut
        || askedToLeave
        || stream.isClosed()
        || (Thread.currentThread().isInterrupted() && owner.heedsInterrupts());
  }
}
