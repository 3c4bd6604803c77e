package io.ringway.internal.selector;

import io.ringway.internal.waiting.Doorbells;
import io.ringway.internal.waiting.Watch;
import java.util.Objects;

/**
 * Finds the ready keys among those on rings. The few that were ready of late are <em>hot</em>, and
 * polled directly. The rest are armed, and cost nothing until a doorbell makes them hot again.
 */
final class RingPoller {
  /** A key that recurs within this many fruitful selections stays hot for as many. */
  private static final int COOLING_SELECTIONS = 8;

  private static final int MAX_IDLE_HOT_KEYS = 16;

  private final Doorbells doorbells;
  private final FoundKeys found;
  private final KeyList hot = new KeyList();
  private long fruitfulSelections;
  private int watched;

  RingPoller(Doorbells doorbells, FoundKeys found) {
    this.doorbells = doorbells;
    this.found = found;
  }

  boolean hasKeys() {
    return watched > 0;
  }

  /** Takes up a key's interest and path as they are now. Returns the ops left to the kernel. */
  int refresh(RingwayKey key) {
    Watch watch = key.watch;
    if (watch == null) {
      watch = key.siblings.watch(doorbells, key);
      if (watch == null) {
        return key.selecting;
      }
      key.watch = watch;
      watched++;
    }
    // In this order, an op that switches between the two calls is watched twice, not never.
    int offKernel = watch.opsOffKernel();
    key.ringOps = key.selecting & watch.opsWatched();
    makeHot(key);
    return key.selecting & ~offKernel;
  }

  void forget(RingwayKey key) {
    Watch watch = key.watch;
    if (watch != null) {
      if (key.hotIndex != RingwayKey.NOWHERE) {
        cool(key);
      }
      key.watch = null;
      key.ringOps = 0;
      watched--;
      watch.close();
    }
  }

  void poll() {
    doorbells.poll();
    int idle = 0;
    for (int i = hot.size() - 1; i >= 0; i--) {
      RingwayKey key = hot.get(i);
      if (!look(key) && (fruitfulSelections > key.hotUntil || ++idle > MAX_IDLE_HOT_KEYS)) {
        armAndCool(key);
      }
    }
  }

  void onFruitfulSelection() {
    fruitfulSelections++;
  }

  /** Arms every key and doorbell. Returns whether the selector may sleep. */
  boolean arm() {
    for (int i = hot.size() - 1; i >= 0; i--) {
      armAndCool(hot.get(i));
    }
    return hot.size() == 0 && doorbells.arm();
  }

  void disarm() {
    doorbells.disarm();
  }

  void close() {
    doorbells.close();
  }

  private boolean look(RingwayKey key) {
    int ops = Objects.requireNonNull(key.watch).poll(key.ringOps);
    if (ops == 0) {
      return false;
    }
    boolean recurs = fruitfulSelections - key.lastFound <= COOLING_SELECTIONS;
    key.hotUntil = fruitfulSelections + (recurs ? COOLING_SELECTIONS : 1);
    key.lastFound = fruitfulSelections;
    found.add(key, ops);
    return true;
  }

  private void armAndCool(RingwayKey key) {
    Objects.requireNonNull(key.watch).arm(key.ringOps);
    if (!look(key)) {
      cool(key);
    }
  }

  void onDoorbell(RingwayKey key) {
    Watch watch = key.watch;
    if (watch != null) {
      watch.prefetch();
      makeHot(key);
    }
  }

  private void makeHot(RingwayKey key) {
    if (key.hotIndex == RingwayKey.NOWHERE && key.ringOps != 0) {
      key.hotIndex = hot.add(key);
      key.hotUntil = fruitfulSelections;
    }
  }

  private void cool(RingwayKey key) {
    hot.removeAt(key.hotIndex).hotIndex = key.hotIndex;
    key.hotIndex = RingwayKey.NOWHERE;
  }
}
