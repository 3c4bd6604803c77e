package io.ringway.internal.stats.parser;

import io.ringway.internal.stats.Text;
import io.ringway.internal.stats.format.SegmentException;
import java.util.Locale;

/**
 * What one reading of a segment may cost. A sparse file can claim gigabytes of slots for nothing,
 * so each claim is added up here before anything is allocated for it.
 */
final class ReadingLimits {
  static final long MAX_SLOT_BYTES = 1L << 30;
  static final long MAX_VALUES = 1L << 26;

  // The least that a decoded slot takes, so that nothing is refused that would have fitted.
  private static final int HEAP_BYTES_PER_ROW = 256;
  private static final int HEAP_BYTES_PER_VALUE = 40;

  private final long heapBytes;
  private long slotBytes;
  private long values;
  private long rowBytes;

  ReadingLimits(long heapBytes) {
    this.heapBytes = heapBytes;
  }

  /** For slots that are about to be copied, free ones included. */
  void addSlots(long slots, int bytesEach, int countersEach) {
    slotBytes += slots * bytesEach;
    values += slots * countersEach;
  }

  /** For the occupied ones among them, which are about to be decoded. */
  void addRows(long rows, int countersEach) {
    rowBytes += rows * (HEAP_BYTES_PER_ROW + (long) countersEach * HEAP_BYTES_PER_VALUE);
  }

  void check() throws SegmentException {
    if (slotBytes > MAX_SLOT_BYTES) {
      throw overLimit(slotBytes, "bytes of slots", MAX_SLOT_BYTES);
    } else if (values > MAX_VALUES) {
      throw overLimit(values, "values in its slots", MAX_VALUES);
    } else if (slotBytes + rowBytes > heapBytes) {
      throw new SegmentException(Text.heapTooSmall("the segment"));
    }
  }

  private static SegmentException overLimit(long claimed, String what, long limit) {
    return new SegmentException(
        String.format(
            Locale.ROOT, "the segment claims %d %s, over the limit of %d", claimed, what, limit));
  }
}
