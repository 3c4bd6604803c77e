package io.ringway.internal.stats.writer;

import static io.ringway.internal.stats.Samples.socket;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringway.internal.Fuzzing;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.CounterInfo;
import io.ringway.internal.stats.ProcessInfo;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.Samples;
import io.ringway.internal.stats.Scope;
import io.ringway.internal.stats.Text;
import io.ringway.internal.stats.format.Fields;
import io.ringway.internal.stats.format.Layout;
import io.ringway.internal.stats.format.Layout.Address;
import io.ringway.internal.stats.format.Layout.CounterRecord;
import io.ringway.internal.stats.format.Layout.Header;
import io.ringway.internal.stats.format.Layout.LabelRecord;
import io.ringway.internal.stats.format.Layout.PeerRecord;
import io.ringway.internal.stats.format.Layout.PortsRecord;
import io.ringway.internal.stats.format.Layout.PresenceRecord;
import io.ringway.internal.stats.format.Layout.ReasonRecord;
import io.ringway.internal.stats.format.Layout.RegionEntry;
import io.ringway.internal.stats.format.Layout.RegionType;
import io.ringway.internal.stats.format.Layout.SlotHeader;
import io.ringway.internal.stats.format.Regions;
import io.ringway.internal.stats.format.SegmentException;
import io.ringway.internal.stats.format.SlotLayout;
import io.ringway.internal.stats.parser.Carried;
import io.ringway.internal.stats.parser.Row;
import io.ringway.internal.stats.parser.SegmentFuzzTarget;
import io.ringway.internal.stats.parser.SegmentParser;
import io.ringway.internal.stats.parser.Snapshot;
import io.ringway.internal.stats.parser.Snapshot.ReasonTally;
import io.ringway.internal.stats.report.ExitReport;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FormatTest {
  @TempDir Path dir;

  @Test
  void offsetsAreThoseOfVersionOne() {
    assertThat(
            List.of(
                Header.MAGIC,
                Header.VERSION,
                Header.REGION_COUNT,
                Header.FILE_BYTES,
                Header.PID,
                Header.START_TICKS,
                Header.PID_NAMESPACE,
                Header.START_MILLIS,
                Header.HEARTBEAT_MILLIS,
                Header.EXITED,
                Header.NAME,
                Header.BYTES))
        .containsExactly(0, 8, 12, 16, 24, 32, 40, 48, 56, 64, 128, 512);
    assertThat(List.of(PresenceRecord.HOST_NAME, PresenceRecord.LOCKS, PresenceRecord.BYTES))
        .containsExactly(0, 72, 80);
    assertThat(
            List.of(
                RegionEntry.TYPE,
                RegionEntry.RECORD_BYTES,
                RegionEntry.OFFSET,
                RegionEntry.CAPACITY,
                RegionEntry.USED,
                RegionEntry.BYTES))
        .containsExactly(0, 4, 8, 16, 20, 32);
    assertThat(
            List.of(
                CounterRecord.SCOPE,
                CounterRecord.KIND,
                CounterRecord.VALUE_OFFSET,
                CounterRecord.BASE_OFFSET,
                CounterRecord.NAME,
                CounterRecord.UNIT,
                CounterRecord.HELP,
                CounterRecord.BYTES))
        .containsExactly(0, 1, 2, 4, 8, 56, 72, 256);
    assertThat(List.of(LabelRecord.FIELD, LabelRecord.CODE, LabelRecord.NAME, LabelRecord.BYTES))
        .containsExactly(0, 1, 2, 32);
    assertThat(
            List.of(
                ReasonRecord.SOCKETS,
                ReasonRecord.KERNEL_BYTES,
                ReasonRecord.NAME,
                ReasonRecord.ADVICE,
                ReasonRecord.BYTES))
        .containsExactly(0, 8, 16, 64, 384);
    assertThat(
            List.of(
                SlotHeader.SEQUENCE,
                SlotHeader.ID,
                SlotHeader.SOCKET_ID,
                SlotHeader.PROTOCOL,
                SlotHeader.STATE,
                SlotHeader.PATH,
                SlotHeader.REASON,
                SlotHeader.LOCAL,
                SlotHeader.REMOTE,
                SlotHeader.NAME,
                SlotHeader.SETTING,
                SlotHeader.POOL_BYTES))
        .containsExactly(0, 8, 16, 24, 25, 26, 27, 32, 56, 80, 128, 192);
    assertThat(
            List.of(Address.LENGTH, Address.PORT, Address.SCOPE_ID, Address.OCTETS, Address.BYTES))
        .containsExactly(0, 2, 4, 8, 24);
  }

  @Test
  void theReleaseKeepsItsPlaceAndAnOlderSegmentHasNone() throws SegmentException {
    assertThat(List.of(Header.RELEASE, Header.RELEASE_BYTES)).containsExactly(88, 40);
    assertThat(new Regions(Samples.versionOne()).release()).isEmpty();
  }

  @Test
  void aSegmentFromBeforeTheSwitchIsNotOff() throws SegmentException {
    Snapshot older = SegmentParser.parse(Samples.versionOne());
    assertThat(older.hasSwitch()).isFalse();
    assertThat(older.isSwitchedOff()).isFalse();
  }

  @Test
  void peersAndPortsKeepTheirPlaces() {
    assertThat(List.of(Header.UNSEEN_REASON, Header.FABRIC_ON_TCP, Header.PORTS_INCOMPLETE))
        .containsExactly(72, 76, 80);
    assertThat(List.of(RegionType.PEERS, RegionType.PORTS, SlotHeader.ACCEPTED))
        .containsExactly(12, 13, 28);
    assertThat(
            List.of(
                PeerRecord.SEQUENCE,
                PeerRecord.SOCKETS,
                PeerRecord.KERNEL_BYTES,
                PeerRecord.PROTOCOL,
                PeerRecord.REASON,
                PeerRecord.LOCAL_PORT,
                PeerRecord.REMOTE,
                PeerRecord.BYTES))
        .containsExactly(0, 8, 16, 24, 25, 26, 32, 56);
    assertThat(List.of(PortsRecord.BYTES, PortsRecord.entry(0x1234, 0x5678)))
        .containsExactly(256, 0x12345678);
  }

  @Test
  void codesAreThoseOfVersionOne() {
    assertThat(
            List.of(
                RegionType.COUNTERS,
                RegionType.LABELS,
                RegionType.REASONS,
                RegionType.TOTALS,
                RegionType.SOCKETS,
                RegionType.RINGS,
                RegionType.POOLS,
                RegionType.SELECTORS,
                RegionType.CLOSED_RINGS,
                RegionType.CLOSED_POOLS))
        .containsExactly(1, 2, 3, 4, 5, 6, 7, 8, 9, 10);
    assertThat(Scope.values())
        .startsWith(Scope.PROCESS, Scope.SOCKET, Scope.RING, Scope.POOL, Scope.SELECTOR);
    assertThat(Counter.Kind.values()).startsWith(Counter.Kind.COUNTER, Counter.Kind.GAUGE);
    assertThat(UTF_8.decode(Samples.versionOne().limit(8)).toString()).isEqualTo("RINGSTAT");
  }

  @Test
  void writersOfOneSlotShareNoCacheLine() {
    for (Counter a : Counter.values()) {
      assertThat(SlotLayout.slotBytes(a.scope()) % 64).isZero();
      for (Counter b : SlotLayout.counters(a.scope())) {
        if (a.group != b.group) {
          assertThat(SlotLayout.valueOffset(a) / 64).isNotEqualTo(SlotLayout.valueOffset(b) / 64);
        }
      }
    }
  }

  @Test
  void everyRowOfTheTablesFitsItsRecord() {
    Stats stats = Stats.inMemory(0);
    for (Reason reason : Reason.values()) {
      socket(stats, reason);
    }
    Snapshot snapshot = stats.snapshot();
    for (Reason reason : Reason.values()) {
      assertThat(snapshot.reasons())
          .contains(new ReasonTally(reason.key(), reason.advice(), 1, 0, List.of()));
    }
    for (Counter c : Counter.values()) {
      assertThat(snapshot.counters())
          .contains(new CounterInfo(c.key(), c.scope(), c.kind(), c.unit(), c.help()));
    }
  }

  @Test
  void segmentOfTheFirstReleaseIsStillRead() throws IOException {
    Snapshot snapshot = SegmentParser.parse(Samples.versionOne());
    assertThat(snapshot.process().name()).isEqualTo("com.example.Feed");
    assertThat(snapshot.totals())
        .containsAllEntriesOf(
            Map.of(
                "rx_bytes",
                1_000_064L,
                "tx_bytes",
                500L,
                "rx_drops",
                300L,
                "pool_failed_requests",
                2L,
                "selector_sleeps",
                9L));
    Row socket = snapshot.openRows(Scope.SOCKET).get(0);
    assertThat(List.of(socket.path(), Text.address(socket.local()), Text.address(socket.remote())))
        .containsExactly("shm", "[::1]:7000", "[::1]:41000");
    assertThat(ExitReport.findings(snapshot))
        .contains("  300 in the regular ring of tcp [::1]:7000 with [::1]:41000 (closed)");
    assertThat(snapshot.reasons())
        .extracting(ReasonTally::key)
        .containsExactly("plain_peer", "none");
    assertThat(snapshot.trafficBytes()).isEqualTo(1_000_564);
    assertThat(Carried.parse(Samples.versionOne()).gap()).contains("older release");
  }

  @Test
  void laterReleaseMayAddRegionsCountersAndScopes() throws IOException {
    ByteBuffer segment = Samples.versionOne();
    int counters = offset(segment, RegionType.COUNTERS);
    Fields.putText(segment, counters + CounterRecord.NAME, CounterRecord.NAME_BYTES, "brand_new");
    segment.put(counters + CounterRecord.BYTES + CounterRecord.SCOPE, (byte) 200);
    // Move the first region away, which makes room for one more entry in the directory.
    int bytes = offset(segment, RegionType.LABELS) - counters;
    ByteBuffer later = ByteBuffer.allocate(segment.capacity() + bytes).order(Layout.ORDER);
    later.put(0, segment, 0, segment.capacity()).put(segment.capacity(), segment, counters, bytes);
    later.putLong(Segment.entry(RegionType.COUNTERS) + RegionEntry.OFFSET, segment.capacity());
    later.putInt(Header.REGION_COUNT, 11).putInt(Segment.entry(11), 77);

    assertThat(SegmentParser.parse(later).totals())
        .containsEntry("brand_new", 2L)
        .containsEntry("tx_bytes", 500L)
        .doesNotContainKey("sockets_open");
  }

  @Test
  void slotLeftHalfWrittenByAKillIsHiddenButCounted() throws IOException {
    ByteBuffer segment = Samples.versionOne();
    segment.putLong(offset(segment, RegionType.SOCKETS) + SlotHeader.SEQUENCE, 7);
    Snapshot snapshot = SegmentParser.parse(segment);
    assertThat(snapshot.openRows(Scope.SOCKET)).isEmpty();
    assertThat(snapshot.total("rx_bytes")).isEqualTo(1_000_064);
  }

  @ParameterizedTest
  @CsvSource({
    "0,1,wrong magic",
    "8,0,unfinished",
    "8,2,'version 2, newer'",
    "12,-1,regions",
    "12,3,is missing",
    "516,8,records of 8 bytes",
    "524,1,outside the file",
    "532,9999,9999 records",
    "648,-8,outside the file"
  })
  void damageIsNamed(int offset, int value, String cause) {
    assertThatThrownBy(() -> SegmentParser.parse(Samples.versionOne().putInt(offset, value)))
        .isInstanceOf(SegmentException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void garbageAmongThePeersIsHarmlessAndAnUnknownUnseenReasonIsNamed() throws IOException {
    Segment segment = Segment.inMemory(ProcessInfo.current(), 1);
    int peers = segment.offset(RegionType.PEERS);
    segment.memory.putInt(Segment.entry(RegionType.PEERS) + RegionEntry.USED, PeerTable.ENTRIES);
    byte[] garbage = new byte[PeerTable.ENTRIES * PeerRecord.BYTES];
    new Random(1).nextBytes(garbage);
    segment.memory.put(peers, garbage).putInt(Header.UNSEEN_REASON, -1);

    assertThat(SegmentParser.parse(segment.memory).reasons()).isEmpty();
    assertThatThrownBy(() -> Carried.parse(segment.memory)).hasMessageContaining("no reason -1");
  }

  @Test
  @Tag("slow")
  void fuzzingFindsNoOtherFailureThanANamedOne() throws Exception {
    Fuzzing.run(SegmentFuzzTarget.class, SegmentParser.class, 64, dir);
  }

  private static int offset(ByteBuffer segment, int regionType) {
    return (int) segment.getLong(Segment.entry(regionType) + RegionEntry.OFFSET);
  }
}
