package io.ringway.internal.selector;

import io.ringway.internal.boot.Transport;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.writer.Slot;
import io.ringway.internal.waiting.OutOfLine;
import io.ringway.internal.waiting.RingPoller;
import io.ringway.internal.waiting.SelectorDoorbells;
import io.ringway.internal.waiting.Spinner;
import io.ringway.internal.waiting.Wait;
import io.ringway.internal.waiting.Wait.Outcome;
import java.io.IOException;
import java.nio.channels.Selector;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * How a selector waits: poll, spin, arm, look once more, sleep. Any thread may call {@link
 * #wakeup}, {@link #recheck} and {@link #onInterestChange}; the rest is the selecting thread's.
 */
final class Selection implements Wait, BooleanSupplier, OutOfLine<Spinner> {
  static final long NOW = 0;

  final FoundKeys found = new FoundKeys();
  private final RingPoller rings;

  private final Selector inner;
  private final SelectorDoorbells doorbells;
  private final KernelPoller kernel;
  private final Spinner spinner;
  private final boolean spinsForKernel;
  private final Slot counters;
  private final Object queueLock = new Object();
  private final KeyQueue interestChanges = new KeyQueue(queueLock, 1);
  private final KeyQueue rechecks = new KeyQueue(queueLock, 2);

  // A waker stores its news and then loads `asleep`; the sleeper does the opposite.
  private volatile boolean woken;
  private volatile boolean asleep;

  private int spins;

  Selection(Selector inner, Transport transport) {
    this.inner = inner;
    spinsForKernel = transport.spinsForKernel();
    doorbells = new SelectorDoorbells(inner);
    rings = new RingPoller(doorbells);
    kernel = new KernelPoller(inner, found, spinsForKernel);
    spinner = transport.newSpinner();
    counters = transport.stats().openSelector();
  }

  void wakeup() {
    if (!woken) {
      woken = true;
      endSleep();
    }
  }

  /** The key's path or state has changed, which a selection in progress must see. */
  void recheck(RingwayKey key) {
    rechecks.add(key);
    endSleep();
  }

  /** As the JDK specifies, this takes effect with the next selection. */
  void onInterestChange(RingwayKey key) {
    interestChanges.add(key);
  }

  private void endSleep() {
    if (asleep) {
      inner.wakeup();
    }
  }

  /** Fills {@link #found}, unless a wakeup, an interrupt or the timeout comes first. */
  void run(long timeoutMillis) throws IOException {
    applyInterestChanges();
    pollRings();
    if (timeoutMillis == NOW || isOver()) {
      if (found.isEmpty() && kernel.hasKeys()) {
        kernel.look();
      } else {
        kernel.lookIfDue();
      }
    } else {
      OutOfLine.call(this, spinner, timeoutMillis);
    }
    if (woken) {
      woken = false;
    }
    if (!found.isEmpty()) {
      rings.onFruitfulSelection();
    }
  }

  /** The wait itself. */
  @Override
  public long runOutOfLine(Spinner waits, long timeoutMillis) throws IOException {
    boolean maySpin = rings.hasSockets() || (spinsForKernel && kernel.hasKeys());
    if (maySpin) {
      // The clock is read here, while there is nothing to do, and not once a message has come.
      kernel.lookIfDue();
    }
    Outcome outcome =
        isOver()
            ? Outcome.SPUN
            : waits.await(this, maySpin, TimeUnit.MILLISECONDS.toNanos(timeoutMillis));
    if (outcome == Outcome.SPUN && maySpin) {
      counters.add(Counter.SELECTOR_SPIN_HITS, 1);
    } else if (outcome != Outcome.SLEPT && kernel.hasKeys()) {
      kernel.look(); // The spin may have taken all of the time, and left no sleep to do this.
    }
    return 0;
  }

  @Override
  public boolean poll() throws IOException {
    pollRings();
    if (found.isEmpty() && (++spins & 31) == 0) {
      kernel.lookIfDue();
    }
    return isOver();
  }

  /** Whether there is news that a wakeup of the JDK's selector announces. */
  @Override
  public boolean getAsBoolean() {
    return woken || rechecks.size() > 0;
  }

  @Override
  public void sleep(long nanos) throws IOException {
    asleep = true;
    try {
      if (!rings.arm() || getAsBoolean()) {
        kernel.look();
        return;
      }
      counters.add(Counter.SELECTOR_SLEEPS, 1);
      kernel.sleep(nanos);
    } finally {
      asleep = false;
      rings.disarm();
    }
  }

  private boolean isOver() {
    return !found.isEmpty() || woken || Thread.currentThread().isInterrupted();
  }

  private void pollRings() {
    applyRechecks();
    rings.poll();
    if (rechecks.size() > 0) { // The poll may have moved an input to its other path.
      applyRechecks();
      rings.poll();
    }
  }

  private void applyRechecks() {
    for (int count = rechecks.size(); count > 0; count--) {
      RingwayKey key = rechecks.poll();
      if (key != null) {
        refresh(key);
      }
    }
  }

  private void applyInterestChanges() {
    for (int count = interestChanges.size(); count > 0; count--) {
      RingwayKey key = interestChanges.poll();
      if (key != null) {
        key.selecting = key.currentInterest();
        refresh(key);
      }
    }
  }

  private void refresh(RingwayKey key) {
    if (key.isValid()) {
      kernel.setInterest(key, key.selecting & ~rings.refresh(key.rings, key.selecting));
    }
  }

  void forget(RingwayKey key) {
    rings.forget(key.rings);
    kernel.forget(key);
  }

  /** Lets the JDK finish with the kernel keys of forgotten keys. */
  void flush() throws IOException {
    kernel.look();
    // That look may have used stale interest sets. What is really ready is found again.
    found.clear();
  }

  /** Every key must be forgotten first. */
  void close() throws IOException {
    rings.close();
    counters.close();
    inner.close();
  }
}
