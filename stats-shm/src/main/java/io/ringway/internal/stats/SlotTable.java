package io.ringway.internal.stats;

import io.ringway.internal.stats.Layout.RegionEntry;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Hands out the slots of one region, taking pages for it only as it fills. Not thread-safe. */
final class SlotTable {
  private static final int SLOTS_PER_RESERVATION = 64;

  private final Segment segment;
  private final int entry;
  private final int offset;
  private final int slotBytes;
  private final int capacity;
  private int reserved;
  private int used;
  private int[] free = new int[SLOTS_PER_RESERVATION];
  private int freeCount;

  SlotTable(Segment segment, int regionType) {
    this.segment = segment;
    entry = Segment.entry(regionType);
    offset = segment.offset(regionType);
    slotBytes = segment.memory.getInt(entry + RegionEntry.RECORD_BYTES);
    capacity = segment.memory.getInt(entry + RegionEntry.CAPACITY);
  }

  /** Returns a free index, or {@link Slot#UNLISTED} if the table or its file system is full. */
  int take() {
    if (freeCount > 0) {
      return free[--freeCount];
    }
    if (used == reserved && !reserveMore()) {
      return Slot.UNLISTED;
    }
    VarHandle.releaseFence();
    segment.memory.putInt(entry + RegionEntry.USED, used + 1);
    return used++;
  }

  void giveBack(int index) {
    if (freeCount == free.length) {
      free = Arrays.copyOf(free, 2 * freeCount);
    }
    free[freeCount++] = index;
  }

  /** The memory of a slot: a part of the segment, or private if the slot is unlisted. */
  ByteBuffer memory(int index) {
    ByteBuffer memory =
        index == Slot.UNLISTED
            ? ByteBuffer.allocate(slotBytes)
            : segment.memory.slice(offset + index * slotBytes, slotBytes);
    return memory.order(Layout.ORDER);
  }

  /** One field added over all slots that were ever used. */
  long sum(int field) {
    long sum = 0;
    for (int index = 0; index < used; index++) {
      sum += segment.memory.getLong(offset + index * slotBytes + field);
    }
    return sum;
  }

  private boolean reserveMore() {
    int more = Math.min(SLOTS_PER_RESERVATION, capacity - reserved);
    if (more == 0 || !segment.reserve(offset + reserved * slotBytes, more * slotBytes)) {
      return false;
    }
    reserved += more;
    return true;
  }
}
