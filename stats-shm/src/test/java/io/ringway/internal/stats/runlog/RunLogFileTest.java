package io.ringway.internal.stats.runlog;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.ringway.internal.stats.report.Traffic;
import io.ringway.internal.stats.runlog.Container.Content;
import io.ringway.internal.stats.runlog.RunLog.Run;
import io.ringway.internal.stats.runlog.RunLog.SettingValue;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunLogFileTest {
  private final byte[] scratch = new byte[Container.MAX_INFLATED_BYTES];
  private final List<String> damage = new ArrayList<>();

  /** Written by release 0.1.0, and never regenerated. */
  private byte[] versionOne;

  private RunLog whole;

  @BeforeEach
  void readFixture() throws IOException {
    try (InputStream in = getClass().getResourceAsStream("version-1.rwlog")) {
      versionOne = in.readAllBytes();
    }
    whole = decode(versionOne);
  }

  @Test
  void versionOneStaysReadable() {
    assertThat(damage).isEmpty();
    assertThat(whole.process())
        .containsExactly(
            new Run(
                17514,
                1_798_200_000_000L,
                1_798_200_060_000L,
                "com.example.Feed",
                "feed-1",
                "OpenJDK 64-Bit Server VM 17",
                "0.1.0"));
    assertThat(whole.settings()).contains(new SettingValue("ringway.rq", "regular", true));
    assertThat(whole.total("rx_bytes")).isEqualTo(6400);
    assertThat(whole.peers()).containsExactly(new Traffic("tcp", "127.0.0.1", 1, 6400, 500, 6400));
    assertThat(whole.ports()).containsExactly(new Traffic("tcp", "7000", 1, 6400, 500, 6400));
    assertThat(whole.messageSizes().get(0).histogram().getCountAtValue(64)).isEqualTo(100);
    assertThat(whole.timeline().get(0).rate("rx_bytes")).isEqualTo(6400.0 / 60);
    assertThat(whole.reasons().get(0).kernelBytes()).isEqualTo(500);
    assertThat(whole.reasons().get(0).peers()).isEmpty();
    assertThat(whole.anomalies().get(0).places().get(0).count()).isEqualTo(300);
    assertThat(whole.partial()).containsExactly(Region.PEERS);
  }

  @Test
  void headerAndEntriesAreWhereThePageSays() throws IOException {
    ByteBuffer file = ByteBuffer.wrap(RunLogFile.encode(whole));
    assertThat(new String(file.array(), 0, 8, US_ASCII)).isEqualTo("RINGWLOG");
    assertThat(List.of(file.getInt(8), file.getInt(12))).containsExactly(1, 9);
    int peers = 16 + 3 * 24;
    assertThat(List.of(file.getInt(peers), file.getInt(peers + 4), file.getInt(peers + 16)))
        .containsExactly(4, 1, 4 + 7 + 13 + 4 * 8);
    assertThat(file.getInt(peers + 8) + file.getInt(peers + 12)).isEqualTo(file.getInt(peers + 32));
  }

  @Test
  void fileIsPrivateAndReadsBackTheSame(@TempDir Path folder) throws IOException {
    Path file = RunLogFile.write(whole, folder);
    assertThat(folder.toFile().list())
        .containsExactly("com.example.Feed-feed-1-17514-1798200000000.rwlog");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
    assertThat(decode(Files.readAllBytes(file))).isEqualTo(whole);
  }

  @Test
  void garbageBehindTheInflatedBytesIsNeverRead() throws IOException {
    new Random(1).nextBytes(scratch);
    assertThat(decode(versionOne)).isEqualTo(whole);
    // Garbage that would pass for further records: each region's own, over and over.
    for (Region region : Region.values()) {
      byte[] records = Regions.encode(whole, region);
      for (int i = 0; i < 100_000; i++) {
        scratch[i] = records[i % records.length];
      }
      RunLog log = decode(only(region, records));
      assertThat(Regions.encode(log, region)).isEqualTo(records);
    }
  }

  @Test
  void recordCannotReachIntoTheGarbageBehindItsRegion() throws IOException {
    byte[] records = Regions.encode(whole, Region.PEERS);
    System.arraycopy(records, 0, scratch, 0, records.length);
    assertThat(decode(only(Region.PEERS, Arrays.copyOf(records, records.length - 1))).peers())
        .isEmpty();
    assertThat(damage).anyMatch(line -> line.contains("'peers' is damaged: a field runs past"));
  }

  @Test
  void anyDamagedByteIsNamedAndCostsOneRegion() throws IOException {
    for (int at = Container.HEADER_BYTES; at < versionOne.length; at++) {
      byte[] file = versionOne.clone();
      file[at] = (byte) (file[at] ^ (1 << (at % 8)));
      RunLog log = decode(file);
      assertThat(log.missing()).as("byte %d", at).hasSize(1);
      Region lost = log.missing().iterator().next();
      assertThat(damage).singleElement().asString().contains("'" + lost.key() + "'");
      for (Region region : Region.values()) {
        assertThat(Regions.encode(log, region))
            .isEqualTo(region == lost ? new byte[0] : Regions.encode(whole, region));
      }
    }
  }

  @Test
  void cutFileKeepsTheRegionsAheadOfTheCut() throws IOException {
    assertThat(decode(Arrays.copyOf(versionOne, versionOne.length - 1)).missing())
        .isEqualTo(Set.of(Region.ANOMALIES));
    for (int length = Container.HEADER_BYTES; length < versionOne.length; length++) {
      decode(Arrays.copyOf(versionOne, length));
      assertThat(damage).isNotEmpty().allMatch(line -> line.endsWith("past the end of the file"));
    }
  }

  @Test
  void regionOverTheLimitIsRefusedUninflated() throws IOException {
    decode(only(Region.PROCESS, new byte[Container.MAX_INFLATED_BYTES + 1]));
    assertThat(damage.get(0)).endsWith("4194305 bytes, over the limit of 4194304");
  }

  @Test
  void namesAndSentencesAreReadUpToTheirLimits() throws IOException {
    assertThat(decode(reason(1024, 4096)).reasons()).hasSize(1);
    assertThatIOException()
        .isThrownBy(() -> decode(reason(1025, 1)))
        .withMessage("region 'reasons' has a name of 1025 bytes, over the limit of 1024");
    assertThatIOException()
        .isThrownBy(() -> decode(reason(1, 4097)))
        .withMessageEndingWith("a sentence of 4097 bytes, over the limit of 4096");
  }

  @Test
  void listsAreReadUpToTheirLimits() throws IOException {
    assertThat(decode(repeated(Region.PEERS, 4096)).peers()).hasSize(4096);
    assertThatIOException()
        .isThrownBy(() -> decode(repeated(Region.PEERS, 4097)))
        .withMessageEndingWith("limit of 4096 records");
    assertThat(decode(repeated(Region.MESSAGE_SIZES, 16)).messageSizes()).hasSize(16);
    assertThatIOException()
        .isThrownBy(() -> decode(repeated(Region.MESSAGE_SIZES, 17)))
        .withMessageEndingWith("limit of 16 records");
  }

  @Test
  void regionThatInflatesToAnotherLengthIsDamaged() throws IOException {
    for (int stated : new int[] {0, 99, 101}) {
      ByteBuffer file = ByteBuffer.wrap(only(Region.PROCESS, new byte[100]));
      int entry = Container.entry(0);
      ByteBuffer stored = file.slice(Container.entry(1), file.limit() - Container.entry(1));
      file.putInt(entry + Container.INFLATED_BYTES, stated);
      file.putInt(
          entry + Container.CHECKSUM,
          Container.checksum(file.slice(entry, Container.CHECKSUM), stored));
      decode(file.array());
      assertThat(damage.get(0)).endsWith("does not inflate to its stated " + stated + " bytes");
    }
  }

  @Test
  void mangledRecordsWithGoodChecksumsNeverThrow() throws IOException {
    Random random = new Random(2);
    for (int round = 0; round < 5000; round++) {
      Region region = List.of(Region.values()).get(round % Region.values().length);
      byte[] records = Regions.encode(whole, region);
      records[random.nextInt(records.length)] = (byte) random.nextInt();
      assertThat(decode(only(region, records)).missing()).hasSameSizeAs(damage);
    }
  }

  @Test
  void laterReleasesMayAddRegionsAndFields() throws IOException {
    byte[] longer =
        RecordWriter.records(
            List.of("k"), (key, out) -> out.text(key).text("v\033").flag(true).number(9));
    byte[] file =
        Container.pack(
            List.of(
                new Content(77, false, ByteBuffer.allocate(3)),
                new Content(Region.SETTINGS.type, false, ByteBuffer.wrap(longer))));
    assertThat(decode(file).settings()).containsExactly(new SettingValue("k", "v?", true));
  }

  @Test
  void filesThatAreNoReadableLogSayWhy() {
    assertThatIOException().isThrownBy(() -> decode(new byte[0])).withMessageContaining("empty");
    assertThatIOException()
        .isThrownBy(() -> decode("hello".getBytes(US_ASCII)))
        .withMessage("not a Ringway run log");
    assertThatIOException()
        .isThrownBy(() -> decode(Arrays.copyOf(versionOne, 10)))
        .withMessageContaining("cut short");
    assertThatIOException()
        .isThrownBy(() -> decode(ByteBuffer.wrap(versionOne).putInt(8, 2).array()))
        .withMessageContaining("version 2");
  }

  private RunLog decode(byte[] file) throws IOException {
    damage.clear();
    return RunLogFile.decode(file, scratch, damage::add);
  }

  private byte[] repeated(Region region, int count) throws IOException {
    byte[] all = Regions.encode(whole, region);
    int first = Integer.BYTES + ByteBuffer.wrap(all).getInt();
    byte[] copies = new byte[count * first];
    for (int i = 0; i < count; i++) {
      System.arraycopy(all, 0, copies, i * first, first);
    }
    return only(region, copies);
  }

  private static byte[] reason(int nameBytes, int adviceBytes) throws IOException {
    return only(
        Region.REASONS,
        RecordWriter.records(
            List.of("n".repeat(nameBytes)),
            (name, out) -> out.text(name).text("a".repeat(adviceBytes)).number(1).number(1)));
  }

  private static byte[] only(Region region, byte[] records) throws IOException {
    return Container.pack(List.of(new Content(region.type, false, ByteBuffer.wrap(records))));
  }
}
