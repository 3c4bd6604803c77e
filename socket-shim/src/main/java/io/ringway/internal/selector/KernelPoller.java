package io.ringway.internal.selector;

import io.ringway.internal.waiting.Doorbell;
import io.ringway.internal.waiting.KernelBudget;
import io.ringway.internal.waiting.OutOfLine;
import io.ringway.internal.waiting.Wait;
import io.ringway.internal.waiting.Watch;
import java.io.IOException;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.function.Consumer;

/**
 * Finds the ready keys among those on the kernel, through the JDK's selector. A look is a system
 * call, so while rings keep the selector busy it looks on a {@link KernelBudget}.
 */
final class KernelPoller implements Consumer<SelectionKey>, OutOfLine<Selector> {
  private static final long NO_SLEEP = -1;

  private final Selector kernel;
  private final FoundKeys found;
  private final KernelBudget budget;

  private int interested;

  private boolean sawEvent;

  /** An eager poller treats the kernel as always active. */
  KernelPoller(Selector kernel, FoundKeys found, boolean eager) {
    this.kernel = kernel;
    this.found = found;
    budget = new KernelBudget(eager, System.nanoTime());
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
    if (ops != 0) {
      budget.owe();
    }
    try {
      key.kernelKey.interestOps(ops);
    } catch (CancelledKeyException closedMeanwhile) {
      // The key itself is cancelled too, or is about to be.
    }
  }

  /** The JDK gives up the kernel key, and a closed channel's descriptor, at the next look. */
  void forget(RingwayKey key) {
    interested -= Integer.signum(key.kernelOps);
    key.kernelOps = 0;
    key.cancelKernelKey();
  }

  void lookIfDue() throws IOException {
    if (budget.isOwed() || (interested > 0 && budget.hasIntervalPassed(System.nanoTime()))) {
      look();
    }
  }

  void look() throws IOException {
    OutOfLine.call(this, kernel, NO_SLEEP);
  }

  /** Sleeps until a kernel channel, a doorbell or a wakeup ends it. */
  void sleep(long nanos) throws IOException {
    OutOfLine.call(this, kernel, Wait.selectorMillis(nanos));
  }

  /** One selection of the JDK's. */
  @Override
  public long runOutOfLine(Selector jdk, long millis) throws IOException {
    sawEvent = false;
    budget.beforeLook();
    int selected = millis == NO_SLEEP ? jdk.selectNow(this) : jdk.select(this, millis);
    budget.afterLook(sawEvent, System.nanoTime());
    return selected;
  }

  @Override
  public void accept(SelectionKey kernelKey) {
    if (kernelKey.attachment() instanceof RingwayKey key) {
      try {
        int ops = kernelKey.readyOps();
        Watch watch = key.rings.watch();
        if (watch != null) {
          watch.onKernelReady(ops);
        }
        found.add(key, ops);
        sawEvent = true;
      } catch (CancelledKeyException closedMeanwhile) {
        // A cancelled key is not reported.
      }
    } else if (kernelKey.attachment() instanceof Doorbell doorbell) {
      doorbell.silence();
    }
  }
}
