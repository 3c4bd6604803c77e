package io.ringway.internal.stats.format;

import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Scope;
import io.ringway.internal.stats.format.Layout.SlotHeader;
import java.util.ArrayList;
import java.util.List;

/**
 * Where this release puts each counter in its slot. Readers learn that from the segment instead.
 *
 * <pre>
 * | header, bases (cold) | first group's values | second group's values |
 * </pre>
 *
 * A counter's value keeps growing from one occupant of the slot to the next, and its base is the
 * value that the present occupant started from. So the process total is the sum of all values at
 * any moment: closing moves nothing, and a reader can see neither a dip nor a double count.
 */
@SuppressWarnings("EnumOrdinal") // The segment describes its own order, so that may change.
public final class SlotLayout {
  private static final int[] VALUE_OFFSETS = new int[Counter.values().length];
  private static final int[] BASE_OFFSETS = new int[Counter.values().length];
  private static final int[] SLOT_BYTES = new int[Scope.values().length];
  private static final List<List<Counter>> COUNTERS = new ArrayList<>();

  static {
    for (Scope scope : Scope.values()) {
      place(scope);
    }
  }

  private SlotLayout() {}

  public static int valueOffset(Counter counter) {
    return VALUE_OFFSETS[counter.ordinal()];
  }

  public static int baseOffset(Counter counter) {
    return BASE_OFFSETS[counter.ordinal()];
  }

  public static int slotBytes(Scope scope) {
    return SLOT_BYTES[scope.ordinal()];
  }

  public static List<Counter> counters(Scope scope) {
    return COUNTERS.get(scope.ordinal());
  }

  public static int headerBytes(Scope scope) {
    if (scope == Scope.POOL) {
      return SlotHeader.POOL_BYTES;
    }
    return scope == Scope.RING ? SlotHeader.RING_BYTES : SlotHeader.SOCKET_BYTES;
  }

  public static int alignToCacheLine(int offset) {
    return (offset + Layout.CACHE_LINE_BYTES - 1) & -Layout.CACHE_LINE_BYTES;
  }

  private static void place(Scope scope) {
    List<Counter> counters = new ArrayList<>();
    int offset = headerBytes(scope);
    for (Counter counter : Counter.values()) {
      if (counter.scope() == scope) {
        counters.add(counter);
        BASE_OFFSETS[counter.ordinal()] = offset;
        offset += Long.BYTES;
      }
    }
    for (Counter.Group group : Counter.Group.values()) {
      offset = alignToCacheLine(offset);
      for (Counter counter : counters) {
        if (counter.group == group) {
          VALUE_OFFSETS[counter.ordinal()] = offset;
          offset += Long.BYTES;
        }
      }
    }
    SLOT_BYTES[scope.ordinal()] = alignToCacheLine(offset);
    COUNTERS.add(counters);
  }
}
