package io.ringway.internal.stats.parser;

import io.ringway.internal.stats.Samples;
import io.ringway.internal.stats.format.Layout.Header;
import io.ringway.internal.stats.format.Layout.RegionEntry;
import io.ringway.internal.stats.format.SegmentException;
import io.ringway.internal.stats.report.ExitReport;
import io.ringway.internal.stats.writer.Segments;
import java.nio.ByteBuffer;
import java.util.Map;

/**
 * Jazzer's input is a list of edits to a valid segment, most of which is unused space. An edit is
 * four bytes: which part, where in it (two bytes), and the new byte.
 */
public final class SegmentFuzzTarget {
  private static final ByteBuffer VALID = Samples.versionOne();
  private static final int REGIONS = VALID.getInt(Header.REGION_COUNT);

  private SegmentFuzzTarget() {}

  public static void fuzzerTestOneInput(byte[] input) {
    ByteBuffer segment = ByteBuffer.allocate(VALID.capacity()).put(0, VALID, 0, VALID.capacity());
    int length = segment.capacity();
    for (ByteBuffer edits = ByteBuffer.wrap(input); edits.remaining() >= 4; ) {
      int part = Byte.toUnsignedInt(edits.get());
      int position = Short.toUnsignedInt(edits.getShort());
      byte value = edits.get();
      if (part == 255) {
        length = position;
      } else {
        segment.put(offsetIn(part % (REGIONS + 4), position), value);
      }
    }
    String report;
    try {
      report =
          ExitReport.render(SegmentParser.parse(segment.slice(0, length)), true, Map.of())
              .orElseThrow()
              .replace('\n', ' ');
    } catch (SegmentException named) {
      report = named.getMessage();
    }
    if (report.chars().anyMatch(Character::isISOControl)) {
      throw new AssertionError("a control character got through: " + report);
    }
  }

  private static int offsetIn(int part, int position) {
    if (part == 0) {
      return position % Header.BYTES;
    } else if (part > REGIONS) {
      return Header.BYTES + position % (REGIONS * RegionEntry.BYTES);
    }
    int entry = Segments.entry(part);
    int records = Math.max(1, VALID.getInt(entry + RegionEntry.USED));
    return (int) VALID.getLong(entry + RegionEntry.OFFSET)
        + position % (records * VALID.getInt(entry + RegionEntry.RECORD_BYTES));
  }
}
