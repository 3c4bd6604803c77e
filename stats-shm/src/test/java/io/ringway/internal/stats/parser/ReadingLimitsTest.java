package io.ringway.internal.stats.parser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringway.internal.stats.ProcessInfo;
import io.ringway.internal.stats.Samples;
import io.ringway.internal.stats.Scope;
import io.ringway.internal.stats.format.Fields;
import io.ringway.internal.stats.format.Layout;
import io.ringway.internal.stats.format.Layout.CounterRecord;
import io.ringway.internal.stats.format.Layout.RegionEntry;
import io.ringway.internal.stats.format.Layout.RegionType;
import io.ringway.internal.stats.format.SegmentException;
import io.ringway.internal.stats.format.SlotLayout;
import io.ringway.internal.stats.writer.Segments;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Sparse files that claim more than a reader should copy, and real ones that come close. */
class ReadingLimitsTest {
  private static final int HOLE = 1 << 20;
  private static final int MIB = 1 << 20;

  private ByteBuffer sparse;

  @BeforeEach
  void mapSparseSegment(@TempDir Path dir) throws IOException {
    try (RandomAccessFile file = new RandomAccessFile(dir.resolve("sparse").toFile(), "rw")) {
      file.setLength(Integer.MAX_VALUE);
      sparse = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, Integer.MAX_VALUE);
    }
    sparse.order(Layout.ORDER).put(Samples.versionOne()).clear();
  }

  @Test
  void hugeRecordsAreRefused() {
    claim(RegionType.SOCKETS, 32_000, 65_536);

    assertRefused(Long.MAX_VALUE, "records of 65536 bytes, over the limit of 4096");
  }

  @Test
  void tablesThatShareOneHoleAreAddedUp() {
    claim(RegionType.SOCKETS, Layout.MAX_RECORDS, 1024);
    claim(RegionType.CLOSED_POOLS, Layout.MAX_RECORDS, 1024);

    assertRefused(Long.MAX_VALUE, "bytes of slots, over the limit of 1073741824");
  }

  @Test
  void manyCountersInManySlotsAreRefused() {
    claim(RegionType.COUNTERS, 1024, CounterRecord.BYTES);
    for (int i = 0; i < 1024; i++) {
      int at = HOLE + i * CounterRecord.BYTES;
      sparse.put(at + CounterRecord.SCOPE, (byte) 1);
      Fields.putText(sparse, at + CounterRecord.NAME, CounterRecord.NAME_BYTES, "c" + i);
    }
    claim(RegionType.SOCKETS, 100_000, 128);

    assertRefused(Long.MAX_VALUE, "102400000 values in its slots, over the limit");
  }

  @Test
  void slotsThatWouldNotFitTheHeapAreNotCopied() {
    claim(RegionType.SOCKETS, Layout.MAX_RECORDS, 512);

    assertRefused(256 * MIB, "does not fit in the reader's heap");
  }

  @Test
  void onlyOccupiedSlotsCountAsRows() throws IOException {
    claim(RegionType.SOCKETS, 2000, 384);
    assertThat(SegmentParser.parse(sparse, MIB).openRows(Scope.SOCKET)).isEmpty();

    for (int i = 0; i < 2000; i++) {
      sparse.putLong(HOLE + i * 384 + Layout.SlotHeader.ID, 1000 + i);
    }
    assertRefused(MIB, "does not fit in the reader's heap");
    assertThat(SegmentParser.parse(sparse, 4 * MIB).openRows(Scope.SOCKET)).hasSize(2000);
  }

  @Test
  void theFullestSegmentOfThisReleaseIsWithinTheLimits(@TempDir Path dir) throws IOException {
    ByteBuffer largest = Segments.write(dir.resolve("largest"), process(), Integer.MAX_VALUE);
    int mostCounters = 0;
    for (Scope scope : Scope.values()) {
      mostCounters = Math.max(mostCounters, SlotLayout.counters(scope).size());
    }
    ReadingLimits limits = new ReadingLimits(Long.MAX_VALUE);
    for (int type = RegionType.SOCKETS; type <= RegionType.CLOSED_POOLS; type++) {
      int entry = Segments.entry(type);
      limits.addSlots(
          largest.getInt(entry + RegionEntry.CAPACITY),
          largest.getInt(entry + RegionEntry.RECORD_BYTES),
          mostCounters);
    }

    assertThatCode(limits::check).doesNotThrowAnyException();
    assertThat(SegmentParser.parse(largest, MIB).rows()).as("unused slots").isEmpty();
  }

  private static ProcessInfo process() {
    return new ProcessInfo(1, "name", 0, 0, 0, 0, false);
  }

  private void claim(int type, int records, int recordBytes) {
    int entry = Segments.entry(type);
    sparse
        .putInt(entry + RegionEntry.RECORD_BYTES, recordBytes)
        .putLong(entry + RegionEntry.OFFSET, HOLE)
        .putInt(entry + RegionEntry.CAPACITY, records)
        .putInt(entry + RegionEntry.USED, records);
  }

  private void assertRefused(long heapBytes, String cause) {
    assertThatThrownBy(() -> SegmentParser.parse(sparse, heapBytes))
        .isInstanceOf(SegmentException.class)
        .hasMessageContaining(cause);
  }
}
