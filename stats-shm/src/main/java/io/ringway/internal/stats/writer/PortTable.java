package io.ringway.internal.stats.writer;

import io.ringway.internal.stats.format.Layout.Header;
import io.ringway.internal.stats.format.Layout.PortsRecord;
import io.ringway.internal.stats.format.Layout.RegionType;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * The ports of the TCP connections that Ringway carries, by which they are told from the process's
 * others. The sockets' slots would not do: some sockets have none, and a slot is freed before the
 * descriptor is closed. So an entry outlasts its connection for a while. Not thread-safe.
 */
final class PortTable {
  static final int NO_ENTRY = -1;

  private final ByteBuffer memory;
  private final int offset;
  private final SlotTable records;
  private int used;

  // The entries of closed connections, as a list from the oldest to the newest.
  private int[] nextClosed = new int[PortsRecord.ENTRIES];
  private int oldestClosed;
  private int newestClosed;
  private int closedCount;

  PortTable(Segment segment) {
    memory = segment.memory;
    offset = segment.offset(RegionType.PORTS);
    records = new SlotTable(segment, RegionType.PORTS);
  }

  /** Returns what to give to {@link #closed}. */
  int opened(int localPort, int remotePort) {
    int entry = closedCount > PortsRecord.CLOSED_KEPT ? takeOldestClosed() : takeUnused();
    if (entry == NO_ENTRY) {
      memory.putInt(Header.PORTS_INCOMPLETE, 1);
    } else {
      memory.putInt(offset + entry * Integer.BYTES, PortsRecord.entry(localPort, remotePort));
    }
    return entry;
  }

  void closed(int entry) {
    if (entry == NO_ENTRY) {
      return;
    }
    if (closedCount++ == 0) {
      oldestClosed = entry;
    } else {
      nextClosed[newestClosed] = entry;
    }
    newestClosed = entry;
  }

  private int takeOldestClosed() {
    int entry = oldestClosed;
    oldestClosed = nextClosed[entry];
    closedCount--;
    return entry;
  }

  private int takeUnused() {
    if (used == nextClosed.length) {
      nextClosed = Arrays.copyOf(nextClosed, 2 * used);
    }
    boolean needsRecord = used % PortsRecord.ENTRIES == 0;
    return needsRecord && records.take() == Slot.UNLISTED ? NO_ENTRY : used++;
  }
}
