package io.ringway.internal.stats.parser;

import io.ringway.internal.stats.format.ErrorEntry;
import io.ringway.internal.stats.format.Fields;
import io.ringway.internal.stats.format.Layout;
import io.ringway.internal.stats.format.Layout.ErrorRecord;
import io.ringway.internal.stats.format.Layout.RegionType;
import io.ringway.internal.stats.format.Regions;
import io.ringway.internal.stats.format.Regions.Region;
import io.ringway.internal.stats.format.SegmentException;
import io.ringway.internal.stats.format.Source;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Reads the region of latest errors, which its process may be overwriting meanwhile. */
public final class ErrorParser {
  private static final int MAX_ENTRIES_READ = 1 << 16;

  private ErrorParser() {}

  /** The entries of a segment that is input, oldest first. One without the region has none. */
  public static List<ErrorEntry> parse(ByteBuffer memory) throws SegmentException {
    Regions regions = new Regions(memory);
    if (!regions.has(RegionType.ERRORS)) {
      return List.of();
    }
    Region region = regions.find(RegionType.ERRORS, ErrorRecord.BYTES, MAX_ENTRIES_READ);
    List<ErrorEntry> entries = new ArrayList<>();
    ByteBuffer copy = ByteBuffer.allocate(ErrorRecord.BYTES).order(Layout.ORDER);
    for (int i = 0; i < region.used(); i++) {
      int from = region.offsetOf(i);
      if (SteadyCopy.take(memory, from, ErrorRecord.SEQUENCE, copy, SteadyCopy.ATTEMPTS)
          && copy.getLong(ErrorRecord.NUMBER) != 0) {
        entries.add(decode(copy));
      }
    }
    entries.sort(Comparator.comparingLong(ErrorEntry::number));
    return entries;
  }

  private static ErrorEntry decode(ByteBuffer record) {
    int length = Fields.getUnsignedShort(record, ErrorRecord.SOURCE_LENGTH);
    byte[] source = new byte[Math.min(length, ErrorRecord.SOURCE_BYTES)];
    record.get(ErrorRecord.SOURCE, source);
    return new ErrorEntry(
        record.getLong(ErrorRecord.NUMBER),
        Instant.ofEpochMilli(record.getLong(ErrorRecord.MILLIS)),
        record.getLong(ErrorRecord.SOCKET_ID),
        Fields.getAddress(record, ErrorRecord.LOCAL),
        Fields.getAddress(record, ErrorRecord.REMOTE),
        Fields.getText(record, ErrorRecord.SYNDROME, ErrorRecord.SYNDROME_BYTES),
        new Source(Fields.getUnsignedShort(record, ErrorRecord.SOURCE_FAMILY), length, source),
        Fields.getText(record, ErrorRecord.DETAIL, ErrorRecord.DETAIL_BYTES));
  }
}
