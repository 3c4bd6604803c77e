package io.ringway.internal.stats.writer;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.internal.stats.ProcessInfo;
import io.ringway.internal.stats.Samples;
import io.ringway.internal.stats.format.ErrorEntry;
import io.ringway.internal.stats.format.Layout.ErrorRecord;
import io.ringway.internal.stats.format.Layout.Header;
import io.ringway.internal.stats.format.Layout.RegionType;
import io.ringway.internal.stats.format.Source;
import io.ringway.internal.stats.parser.ErrorParser;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ErrorTableTest {
  private final Segment segment = Segment.inMemory(ProcessInfo.current(), 1);
  private final ErrorTable table = new ErrorTable(segment);

  @Test
  void offsetsAreThoseOfTheFormatPage() {
    assertThat(
            List.of(
                RegionType.ERRORS,
                Header.LOG_LEVEL,
                ErrorRecord.SEQUENCE,
                ErrorRecord.NUMBER,
                ErrorRecord.MILLIS,
                ErrorRecord.SOCKET_ID,
                ErrorRecord.LOCAL,
                ErrorRecord.REMOTE,
                ErrorRecord.SYNDROME,
                ErrorRecord.DETAIL,
                ErrorRecord.SOURCE_FAMILY,
                ErrorRecord.SOURCE_LENGTH,
                ErrorRecord.SOURCE,
                ErrorRecord.BYTES))
        .containsExactly(11, 68, 0, 8, 16, 24, 32, 56, 80, 128, 256, 258, 260, 384);
  }

  @Test
  void aSegmentWithoutTheRegionHasNoErrors() throws IOException {
    assertThat(ErrorParser.parse(Samples.versionOne())).isEmpty();
  }

  @Test
  void theLatestAreKeptAndShowNothingOfThoseTheyReplace() throws IOException {
    for (int i = 0; i < 150; i++) {
      table.add(null, "any", unix(i < 86 ? "/a/much/longer/name" : "/b"), "");
    }

    List<ErrorEntry> entries = ErrorParser.parse(segment.memory);
    assertThat(entries.stream().map(ErrorEntry::number))
        .containsExactlyElementsOf(LongStream.rangeClosed(87, 150).boxed().toList());
    assertThat(entries).allMatch(entry -> entry.source().toString().equals("unix:/b"));
  }

  @Test
  void aReaderNeverSeesAMixOfTwoEntries() throws IOException {
    CompletableFuture<Void> writer =
        CompletableFuture.runAsync(
            () -> {
              for (int number = 1; number <= 200_000; number++) {
                table.add(null, "s" + number, unix("/" + number), "d" + number);
              }
            });
    do {
      for (ErrorEntry entry : ErrorParser.parse(segment.memory)) {
        long number = entry.number();
        assertThat(entry.syndrome() + entry.source() + entry.detail())
            .isEqualTo("s" + number + "unix:/" + number + "d" + number);
      }
    } while (!writer.isDone());
    writer.join();
    assertThat(ErrorParser.parse(segment.memory)).hasSize(ErrorTable.ENTRIES);
  }

  @Test
  void everyKindOfAddressComesBackWhole() throws IOException {
    String longest = "/" + "p".repeat(107);
    assertThat(stored(Source.of(new InetSocketAddress("192.0.2.1", 80)))).isEqualTo("192.0.2.1:80");
    assertThat(stored(Source.of(new InetSocketAddress("fe80::1%2147483647", 65_535))))
        .isEqualTo("[fe80::1%2147483647]:65535");
    assertThat(stored(unix(longest))).isEqualTo("unix:" + longest);
    assertThat(stored(unix("\0a\0b\0"))).isEqualTo("unix:@a\\x00b\\x00");
    assertThat(stored(unix(""))).isEqualTo("unix:");
  }

  @Test
  void aPartOfAnAddressAndNothingElseEndsInDots() throws IOException {
    assertThat(stored(unix("n".repeat(125)))).isEqualTo("unix:" + "n".repeat(124) + "...");
    assertThat(stored(new Source(Source.INTERNET, 12, new byte[12]))).isEqualTo("...");
    assertThat(stored(new Source(77, 4, new byte[4]))).isEqualTo("...");
    assertThat(stored(unix("@name..."))).isEqualTo("unix:\\x40name..\\x2e");
  }

  @Test
  void aLongDetailIsCutVisibly() throws IOException {
    table.add(null, "any", Source.UNKNOWN, "é".repeat(100));

    assertThat(ErrorParser.parse(segment.memory).get(0).detail()).isEqualTo("é".repeat(61) + "...");
  }

  @Test
  void anEntryLeftHalfWrittenByAKillIsHidden() throws IOException {
    table.add(null, "first", Source.UNKNOWN, "");
    table.add(null, "second", Source.UNKNOWN, "");
    segment.memory.putLong(segment.offset(RegionType.ERRORS) + ErrorRecord.SEQUENCE, 3);

    assertThat(ErrorParser.parse(segment.memory))
        .extracting(ErrorEntry::syndrome)
        .containsExactly("second");
  }

  private String stored(Source source) throws IOException {
    table.add(null, "any", source, "");
    List<ErrorEntry> entries = ErrorParser.parse(segment.memory);
    return entries.get(entries.size() - 1).source().toString();
  }

  private static Source unix(String name) {
    return Source.unix(name.getBytes(ISO_8859_1));
  }
}
