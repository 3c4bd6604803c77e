package io.ringway.internal.spi;

import io.ringway.internal.jdk.RawMemory;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.format.SlotLayout;
import io.ringway.internal.stats.writer.Slot;
import java.nio.ByteBuffer;

/**
 * One direction of a link, cut down to the usual call. That call leaves waking the peer to its
 * caller, whose release of the direction is the fence that must come first.
 */
public interface QuickLane {
  /** Whether the peer wants to hear of a call. One load, which must follow the fence. */
  boolean isPeerArmed();

  void wakePeer();

  /**
   * Loads the cache lines of the next call, so that their misses overlap. Any thread may call it.
   */
  void prefetch();

  /** Where a quick call can count with no check and no further object, or 0 if it cannot. */
  static long addressOf(Slot slot, Counter counter) {
    ByteBuffer memory = slot.plainMemory();
    return memory == null ? 0 : RawMemory.addressOf(memory) + SlotLayout.valueOffset(counter);
  }
}
