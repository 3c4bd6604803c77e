package io.ringway.internal.stats.writer;

import io.ringway.internal.stats.format.Layout;
import io.ringway.internal.stats.format.Layout.RegionEntry;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Hands out the slots of one region, taking pages for it only as it fills. Not thread-safe. */
final class SlotTable {
  private final Segment segment;
  private final int entry;
  private final int offset;
  private final int slotBytes;
  private final Reservation reservation;
  private int used;
  private int[] free = new int[64];
  private int freeCount;

  SlotTable(Segment segment, int regionType) {
    this.segment = segment;
    entry = Segment.entry(regionType);
    offset = segment.offset(regionType);
    slotBytes = segment.memory.getInt(entry + RegionEntry.RECORD_BYTES);
    int capacity = segment.memory.getInt(entry + RegionEntry.CAPACITY);
    reservation = new Reservation(segment, offset, slotBytes, capacity);
  }

  /** Returns a free index, or {@link Slot#UNLISTED} if the table or its file system is full. */
  int take() {
    if (freeCount > 0) {
      return free[--freeCount];
    }
    if (!reservation.covers(used)) {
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
}
