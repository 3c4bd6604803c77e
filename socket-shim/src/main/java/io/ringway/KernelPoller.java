package io.ringway;

import io.ringway.internal.transport.Doorbell;
import io.ringway.internal.transport.Wait;
import io.ringway.internal.transport.Waiter;
import java.io.IOException;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Finds the ready keys among those on the kernel, through the JDK's selector. A look is a system
 * call, so while rings keep the selector busy it looks on a time budget.
 */
final class KernelPoller implements Consumer<SelectionKey> {
  private static final long QUIET_INTERVAL_NANOS = 100_000;
  private static final long BUSY_INTERVAL_NANOS = 4_000;
  private static final long BUSY_FOR_NANOS = 10_000_000;

  private final Selector kernel;
  private final FoundKeys found;
  private final boolean eager;

  private int interested;
  private boolean lookOwed;
  private boolean sawEvent;
  private long nextLookNanos;
  private long busyUntilNanos;

  /** An eager poller has no budget, and looks at every chance. */
  KernelPoller(Selector kernel, FoundKeys found, boolean eager) {
    this.kernel = kernel;
    this.found = found;
    this.eager = eager;
    nextLookNanos = System.nanoTime();
    busyUntilNanos = nextLookNanos;
  }

  boolean hasKeys() {
    return interested > 0;
  }

  void setInterest(RingwayKey key, int ops) {
    if (ops == key.kernelOps) {
      return;
    }
    interested += Integer.signum(ops) - Integer.signum(key.kernelOps);
    key.kernelOps = ops;
    lookOwed |= ops != 0;
    try {
      key.twin.interestOps(ops);
    } catch (CancelledKeyException closedMeanwhile) {
      // The key itself is cancelled too, or is about to be.
    }
  }

  /** The JDK gives up the twin, and a closed channel's descriptor, at the next look. */
  void forget(RingwayKey key) {
    interested -= Integer.signum(key.kernelOps);
    key.kernelOps = 0;
    key.cancelTwin();
  }

  void lookIfDue() throws IOException {
    if (lookOwed || (interested > 0 && System.nanoTime() - nextLookNanos >= 0)) {
      look();
    }
  }

  void look() throws IOException {
    sawEvent = false;
    kernel.selectNow(this);
    schedule();
  }

  /** Sleeps until a kernel channel, a doorbell or a wakeup ends it. */
  void sleep(long nanos) throws IOException {
    sawEvent = false;
    kernel.select(this, Wait.selectorMillis(nanos));
    schedule();
  }

  /** The same, on the terms of {@link Waiter#sleepKeepingNoCarrier}. */
  void sleepKeepingNoCarrier(Waiter waiter, long nanos, BooleanSupplier hasNews)
      throws IOException {
    sawEvent = false;
    waiter.sleepKeepingNoCarrier(this, nanos, hasNews);
    schedule();
  }

  private void schedule() {
    // What was ready may still be, and a level must be reported on every select.
    lookOwed = sawEvent;
    long now = System.nanoTime();
    if (sawEvent) {
      busyUntilNanos = now + BUSY_FOR_NANOS;
    }
    boolean busy = now - busyUntilNanos < 0;
    nextLookNanos = now + (busy || eager ? BUSY_INTERVAL_NANOS : QUIET_INTERVAL_NANOS);
  }

  @Override
  public void accept(SelectionKey twin) {
    if (twin.attachment() instanceof RingwayKey key) {
      try {
        int ops = twin.readyOps();
        if (key.watch != null) {
          key.watch.onKernelReady(ops);
        }
        found.add(key, ops);
        sawEvent = true;
      } catch (CancelledKeyException closedMeanwhile) {
        // A cancelled key is not reported.
      }
    } else if (twin.attachment() instanceof Doorbell doorbell) {
      doorbell.silence();
    }
  }
}
