package io.ringway.internal.selector;

import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** Keys that any thread hands to the selecting thread. A key is in a queue at most once. */
final class KeyQueue {
  private final Object lock;
  private final int bit;
  private final ArrayDeque<RingwayKey> keys = new ArrayDeque<>();
  private volatile int size;

  /** The queues of one selector share a lock, and each has its own bit in a key. */
  KeyQueue(Object lock, int bit) {
    this.lock = lock;
    this.bit = bit;
  }

  void add(RingwayKey key) {
    synchronized (lock) {
      if ((key.queued & bit) == 0) {
        key.queued |= bit;
        keys.add(key);
        size = keys.size();
      }
    }
  }

  int size() {
    return size;
  }

  @Nullable RingwayKey poll() {
    synchronized (lock) {
      RingwayKey key = keys.poll();
      if (key != null) {
        key.queued &= ~bit;
        size = keys.size();
      }
      return key;
    }
  }
}
