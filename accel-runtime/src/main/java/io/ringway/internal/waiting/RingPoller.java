package io.ringway.internal.waiting;

import io.ringway.internal.jdk.RawMemory;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Finds the ready sockets among those on rings. The few that were ready of late are <em>hot</em>,
 * and polled directly. The rest are armed, and cost nothing until a doorbell makes them hot again.
 * Used by the selecting thread alone.
 *
 * <p>Pools and fan-outs take their sockets in rotation. While they do, the socket whose turn is
 * next is made hot early, so that its cache misses pass while the peer is at work.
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

    private int index;

    /** The index of the socket that came next, the last time that this one was found. */
    private int successor;

    /** Null while the kernel can report everything. */
    protected abstract @Nullable Watch openWatch(Doorbells doorbells);

    /** It may be told of the same ops again before the selection ends. */
    protected abstract void onReady(int ops);

    /** See {@link Watch#prefetch}. */
    protected void prefetch() {
      if (watch != null) {
        watch.prefetch();
      }
    }

    public final @Nullable Watch watch() {
      return watch;
    }

    /** The doorbell has rung for this socket. */
    @Override
    public final void run() {
      if (watch != null && hotIndex == COLD) {
        prefetch();
        Objects.requireNonNull(poller).makeHot(this);
      }
    }
  }

  private final Doorbells doorbells;
  private @Nullable Entry[] hot = new Entry[16];
  private int hotCount;
  private long fruitfulSelections;

  // Indexes into it go stale when a socket is forgotten, which only spoils a guess.
  private @Nullable Entry[] all = new Entry[16];
  private int watched;
  private int latest;

  /** The latest socket came in its turn, so the next probably will too. */
  private boolean inRotation;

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
      enrol(entry);
    }
    // In this order, an op that switches between the two calls is watched twice, not never.
    int offKernel = watch.opsOffKernel();
    entry.ops = interest & watch.opsWatched();
    makeHot(entry);
    return offKernel;
  }

  private void enrol(Entry entry) {
    if (watched == all.length) {
      all = Arrays.copyOf(all, 2 * watched);
    }
    entry.index = watched;
    all[watched++] = entry;
  }

  public void forget(Entry entry) {
    Watch watch = entry.watch;
    if (watch != null) {
      if (entry.hotIndex != COLD) {
        cool(entry);
      }
      entry.watch = null;
      entry.ops = 0;
      Entry last = Objects.requireNonNull(all[--watched]);
      all[entry.index] = last;
      last.index = entry.index;
      all[watched] = null;
      watch.close();
    }
  }

  public void poll() {
    if (inRotation) {
      prepareForNext();
    }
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
    if (entry.index != latest) {
      noteOrder(entry);
    }
    entry.onReady(ops);
    return true;
  }

  private void noteOrder(Entry entry) {
    Entry before = all[latest];
    latest = entry.index;
    if (before != null) {
      inRotation = before.successor == latest;
      before.successor = latest;
    }
  }

  /**
   * A socket's memory is a chain of pointers, so it is fetched a step at each of the turns before.
   * It is all there two turns ahead, since a client writes to a socket before it waits for it.
   */
  private void prepareForNext() {
    inRotation = false;
    Entry next = successorOf(all[latest]);
    Entry second = successorOf(next);
    Entry third = successorOf(second);
    Entry fourth = successorOf(third);
    if (next != null && second != null && third != null && fourth != null) {
      RawMemory.prefetch(fourth);
      RawMemory.prefetch(Objects.requireNonNull(third.watch));
      second.prefetch();
      makeHot(next);
    }
  }

  private @Nullable Entry successorOf(@Nullable Entry entry) {
    return entry == null ? null : all[entry.successor];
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
