package io.ringway.internal.selector;

import io.ringway.internal.jdk.RawMemory;
import io.ringway.internal.waiting.Doorbells;
import io.ringway.internal.waiting.RingPoller;
import io.ringway.internal.waiting.Watch;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.spi.AbstractSelectionKey;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/** A channel's registration, and what the selector keeps about it. */
final class RingwayKey extends AbstractSelectionKey {
  static final int NOWHERE = -1;

  private static final AtomicIntegerFieldUpdater<RingwayKey> INTEREST =
      AtomicIntegerFieldUpdater.newUpdater(RingwayKey.class, "interest");
  private static final AtomicIntegerFieldUpdater<RingwayKey> READY =
      AtomicIntegerFieldUpdater.newUpdater(RingwayKey.class, "ready");

  final InnerKeys siblings;
  final SelectionKey kernelKey;
  final RingPoller.Entry rings = new OnRings();

  private final RingwaySelector selector;
  private final SelectableChannel channel;
  private volatile int interest;
  private volatile int ready;

  /** The queues that hold this key, a bit for each. Guarded by {@link KeyQueue}'s lock. */
  int queued;

  // The selecting thread's alone.
  /** The interest set as it was when the selection began. */
  int selecting;

  int kernelOps;
  int foundOps;
  int selectedIndex = NOWHERE;

  RingwayKey(
      RingwaySelector selector,
      SelectableChannel channel,
      InnerKeys siblings,
      SelectionKey kernelKey) {
    this.selector = selector;
    this.channel = channel;
    this.siblings = siblings;
    this.kernelKey = kernelKey;
  }

  @Override
  public SelectableChannel channel() {
    return channel;
  }

  @Override
  public Selector selector() {
    return selector;
  }

  @Override
  public int interestOps() {
    requireValid();
    return interest;
  }

  @Override
  public SelectionKey interestOps(int ops) {
    requireValid();
    requireSupported(ops);
    setInterestUnchecked(ops);
    return this;
  }

  void setInterestUnchecked(int ops) {
    if (interest != ops) {
      onInterestChange(INTEREST.getAndSet(this, ops), ops);
    }
  }

  @Override
  public int interestOpsOr(int ops) {
    requireValid();
    requireSupported(ops);
    int old = INTEREST.getAndAccumulate(this, ops, (current, more) -> current | more);
    onInterestChange(old, old | ops);
    return old;
  }

  @Override
  public int interestOpsAnd(int ops) {
    requireValid();
    int old = INTEREST.getAndAccumulate(this, ops, (current, kept) -> current & kept);
    onInterestChange(old, old & ops);
    return old;
  }

  @Override
  public int readyOps() {
    requireValid();
    return ready;
  }

  @Override
  public String toString() {
    String state = isValid() ? "interestOps=" + interest + ", readyOps=" + ready : "invalid";
    return "channel=" + channel + ", selector=" + selector() + ", " + state;
  }

  /** The interest set, valid key or not. */
  int currentInterest() {
    return interest;
  }

  int currentReady() {
    return ready;
  }

  void setReady(int ops) {
    READY.lazySet(this, ops);
  }

  void recheck() {
    selector.recheck(this);
  }

  void cancelKernelKey() {
    kernelKey.cancel();
  }

  private void onInterestChange(int old, int ops) {
    if (old != ops) {
      selector.onInterestChange(this);
    }
  }

  private void requireValid() {
    if (!isValid()) {
      throw new CancelledKeyException();
    }
  }

  private void requireSupported(int ops) {
    if ((ops & ~channel.validOps()) != 0) {
      throw new IllegalArgumentException();
    }
  }

  private final class OnRings extends RingPoller.Entry {
    @Override
    protected @Nullable Watch openWatch(Doorbells doorbells) {
      return siblings.watch(doorbells, this);
    }

    @Override
    protected void prefetch() {
      super.prefetch();
      RawMemory.prefetch(channel);
      Object attached = attachment();
      if (attached != null) {
        RawMemory.prefetch(attached);
      }
    }

    @Override
    protected void onReady(int ops) {
      selector.onReady(RingwayKey.this, ops);
    }
  }
}
