package io.ringway.internal.waiting;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Finds the ready sockets among those on rings. The few that were ready of late are <em>hot</em>,
 * and polled directly. The rest are armed, and cost nothing until a doorbell makes them hot again.
 * Used by the selecting thread alone.
 */
public final class RingPoller {
  /** A socket that recurs within this many fruitful selections stays hot for as many. */
  private static final int COOLING_SELECTIONS = 8;

  private static final int MAX_IDLE_HOT_ENTRIES = 16;
  private static final int COLD = -1;

  /** What a poller keeps about one socket. It is its own callback, which saves a cache miss. */
  public abstract static class Entry implements Runnable {
    private @Nullable RingPoller poller;
    private @Nullable Watch watch;
    private int ops;
    private int hotIndex = COLD;
    private long lastFound;
    private long hotUntil;

    /** Null while the kernel can report everything. */
    protected abstract @Nullable Watch openWatch(Doorbells doorbells);

    /** It may be told of the same ops again before the selection ends. */
    protected abstract void onReady(int ops);

    public final @Nullable Watch watch() {
      return watch;
    }

    /** The doorbell has rung for this socket. */
    @Override
    public final void run() {
      if (watch != null) {
        watch.prefetch();
        Objects.requireNonNull(poller).makeHot(this);
      }
    }
  }

  private final Doorbells doorbells;
  private @Nullable Entry[] hot = new Entry[16];
  private int hotCount;
  private long fruitfulSelections;
  private int watched;

  public RingPoller(Doorbells doorbells) {
    this.doorbells = doorbells;
  }

  public boolean hasSockets() {
    return watched > 0;
  }

  /**
   * Takes up a socket's interest and path as they are now. Returns the ops that are off the kernel.
   */
  public int refresh(Entry entry, int interest) {
    Watch watch = entry.watch;
    if (watch == null) {
      watch = entry.openWatch(doorbells);
      if (watch == null) {
        return 0;
      }
      entry.poller = this;
      entry.watch = watch;
      watched++;
    }
    // In this order, an op that switches between the two calls is watched twice, not never.
    int offKernel = watch.opsOffKernel();
    entry.ops = interest & watch.opsWatched();
    makeHot(entry);
    return offKernel;
  }

  public void forget(Entry entry) {
    Watch watch = entry.watch;
    if (watch != null) {
      if (entry.hotIndex != COLD) {
        cool(entry);
      }
      entry.watch = null;
      entry.ops = 0;
      watched--;
      watch.close();
    }
  }

  public void poll() {
    doorbells.poll();
    int idle = 0;
    for (int i = hotCount - 1; i >= 0; i--) {
      Entry entry = Objects.requireNonNull(hot[i]);
      if (!look(entry) && (fruitfulSelections > entry.hotUntil || ++idle > MAX_IDLE_HOT_ENTRIES)) {
        armAndCool(entry);
      }
    }
  }

  public void onFruitfulSelection() {
    fruitfulSelections++;
  }

  /** Arms every socket and doorbell. Returns whether the selector may sleep. */
  public boolean arm() {
    for (int i = hotCount - 1; i >= 0; i--) {
      armAndCool(Objects.requireNonNull(hot[i]));
    }
    return hotCount == 0 && doorbells.arm();
  }

  public void disarm() {
    doorbells.disarm();
  }

  /** Every socket must be forgotten first. */
  public void close() {
    doorbells.close();
  }

  private boolean look(Entry entry) {
    int ops = Objects.requireNonNull(entry.watch).poll(entry.ops);
    if (ops == 0) {
      return false;
    }
    boolean recurs = fruitfulSelections - entry.lastFound <= COOLING_SELECTIONS;
    entry.hotUntil = fruitfulSelections + (recurs ? COOLING_SELECTIONS : 1);
    entry.lastFound = fruitfulSelections;
    entry.onReady(ops);
    return true;
  }

  private void armAndCool(Entry entry) {
    Objects.requireNonNull(entry.watch).arm(entry.ops);
    if (!look(entry)) {
      cool(entry);
    }
  }

  private void makeHot(Entry entry) {
    if (entry.hotIndex == COLD && entry.ops != 0) {
      if (hotCount == hot.length) {
        hot = Arrays.copyOf(hot, 2 * hotCount);
      }
      entry.hotIndex = hotCount;
      entry.hotUntil = fruitfulSelections;
      hot[hotCount++] = entry;
    }
  }

  private void cool(Entry entry) {
    Entry last = Objects.requireNonNull(hot[--hotCount]);
    if (entry.hotIndex != hotCount) {
      hot[entry.hotIndex] = last;
      last.hotIndex = entry.hotIndex;
    }
    hot[hotCount] = null;
    entry.hotIndex = COLD;
  }
}
