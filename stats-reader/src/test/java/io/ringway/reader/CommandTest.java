package io.ringway.reader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.gson.JsonArray;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.DataPath;
import io.ringway.internal.stats.Proc;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.parser.StatsFolder;
import io.ringway.internal.stats.report.ExitReport;
import io.ringway.internal.stats.writer.Slot;
import io.ringway.internal.stats.writer.SocketSlot;
import io.ringway.internal.stats.writer.Stats;
import io.ringway.reader.output.Terminal;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CommandTest {
  @TempDir Path dir;
  private Stats stats;
  private Path file;

  @BeforeEach
  void openSegment() throws IOException {
    stats = Stats.open(Optional.of(dir), 2, System.err::println);
    file = new StatsFolder(dir).files().get(0);
    SteadyWriter.socket(stats, 7000, Reason.PLAIN_PEER).add(Counter.RX_KERNEL_BYTES, 100);
    SocketSlot fast = SteadyWriter.socket(stats, 7001, Reason.NONE);
    fast.path(DataPath.SHM);
    fast.add(Counter.TX_ACCELERATED_BYTES, 300);
    stats.openRing(fast, "striding").add(Counter.RING_OUT_OF_BUFFER_DROPS, 4);
  }

  @Test
  void jsonGivesEachSocketsAddressesPathReasonAndCounters() {
    JsonArray sockets =
        Run.in(dir, "show --view sockets --format json").json().get(0).getAsJsonArray("sockets");
    assertThat(sockets).hasSize(2);
    assertThat(sockets.get(0).toString())
        .startsWith(
            """
            {"id":1,"protocol":"tcp","local":"127.0.0.1:7000","remote":"127.0.0.1:41000",\
            "state":"connected","path":"kernel","reason":"plain_peer","counters":{"rx_bytes":100,""");
  }

  @Test
  void socketsAreFilteredByPortAndSorted() {
    assertThat(Run.in(dir, "show --port 7001").out()).contains(":7001").doesNotContain(":7000");
    assertThat(Run.in(dir, "show --port 41000").out()).containsSubsequence(":7000", ":7001");
    assertThat(Run.in(dir, "show --sort rate").out()).containsSubsequence(":7001", ":7000");
  }

  @Test
  void socketsBeyondTheLimitAreCountedAloud() {
    SteadyWriter.socket(stats, 7002, Reason.NONE);
    assertThat(Run.in(dir, "show -v sockets").out())
        .contains("3 sockets open, 1 beyond the slot limit");
  }

  @Test
  void explainGivesTheShareAndWhatToDo() {
    assertThat(Run.in(dir, "explain").out())
        .contains(
            "accelerated 75.0%",
            "plain_peer: 1 socket", Reason.PLAIN_PEER.advice(), "ringway.rq.depth");
    assertThat(Run.in(dir, "explain -f json").json().get(0).getAsJsonArray("reasons")).hasSize(2);
  }

  @Test
  void everyFormatShowsTheKernelsDropsAndAddsThemToTheTotal() {
    Slot queue =
        stats.openRing(SteadyWriter.socket(stats, 7002, Reason.NONE), ExitReport.KERNEL_QUEUE);
    queue.add(Counter.RING_KERNEL_DROPS, 700);
    queue.add(Counter.RING_KERNEL_DISCARDS, 30);
    queue.close();

    assertThat(Run.in(dir, "explain").out())
        .contains("Dropped datagrams: 734 in total", "Kernel drops: 700", "Kernel discards: 30")
        .contains("700 in the kernel's queue of tcp 127.0.0.1:7002 (closed)");
    assertThat(Run.in(dir, "show").out()).containsPattern("ring_kernel_drops +700");
    assertThat(Run.in(dir, "show -f json").out())
        .contains("\"rx_drops\":734", "\"ring_kernel_drops\":700", "\"ring_kernel_discards\":30");
    assertThat(Run.in(dir, "show -f csv").out())
        .contains(",ring_kernel_drops,ring_kernel_discards,", ",700,30,");
  }

  @ParameterizedTest
  @ValueSource(strings = {"summary", "counters", "sockets", "rings", "pools", "selectors", "all"})
  void pipedWatchAppendsPlainOutputInEveryFormat(String view) {
    stats.openPool("rings", "ringway.memory.limit");
    stats.openSelector();
    String watch = "watch -i 1e-9 -c 3 -v " + view;
    assertThat(Run.in(dir, watch + " -f json").json())
        .hasSize(3)
        .allMatch(line -> line.has("rates"));
    assertThat(Run.in(dir, watch).out()).isNotEmpty().doesNotContain("\033", "NaN", "Infinity");
    List<String> csv = Run.in(dir, watch + " -f CSV").out().lines().toList();
    assertThat(csv)
        .hasSizeGreaterThan(3)
        .filteredOn(line -> line.startsWith("time,pid,"))
        .hasSize(1);
    assertThat(csv.stream().map(line -> line.split(",", -1).length).distinct()).hasSize(1);
  }

  @Test
  void anomaliesAreRedOnATerminal() {
    assertThat(Run.on(new Terminal(new File("/dev/null"), true), dir, "show -v rings").out())
        .contains("\033[1;31mOut-of-buffer drops: 4", "OUT_OF_BUFFER_DROPS");
  }

  @Test
  void doctorPointsToTheRealOneWhateverItsOptions() {
    Run.of("doctor").assertFailed(2, "'ringway doctor'");
    Run.of("doctor", "--peer=10.0.0.1", "-Dringway.upgrade=eager")
        .assertFailed(2, "'ringway doctor'");
  }

  @Test
  void hostileTextStaysText() {
    stats.openPool("=cmd|\033[2J\n\u009b\u202e\",x", "a;@SUM(1)");
    for (String format : List.of("table", "json", "csv")) {
      assertThat(Run.in(dir, "show -v pools -f " + format).out()).contains("=cmd|?[2J???");
    }
    assertThat(Run.in(dir, "show -v pools -f csv").out())
        .contains(",\"'=cmd|?[2J???\"\",x\",\"a;'@SUM(1)\",");
  }

  @ParameterizedTest
  @ValueSource(strings = {"0", "0.0", "-1", "NaN", "Infinity", "abc", "1d", "1e999"})
  void badIntervalIsNamed(String interval) {
    Run.in(dir, "watch --interval " + interval).assertFailed(2, "--interval", "'" + interval + "'");
  }

  @ParameterizedTest
  @CsvSource({
    "watch --count 0,--count",
    "show --port 70000,70000",
    "show --view nope,nope",
    "show --pid x,--pid",
    "shwo,shwo"
  })
  void misuseIsNamed(String command, String word) {
    Run.in(dir, command).assertFailed(2, word);
  }

  @ParameterizedTest
  @CsvSource({"0,empty", "5,cut short", "100,cut short", "30000,cut short"})
  void cutFileIsNamed(int length, String cause) throws IOException {
    replaceFile(Arrays.copyOf(Files.readAllBytes(file), length));
    assertEveryCommandFails(cause);
  }

  @ParameterizedTest
  @CsvSource({"0,not a Ringway stats segment", "8,version 99", "516,damaged"})
  void foreignNewerOrDamagedFileIsNamed(int offset, String cause) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    bytes[offset] = 99;
    replaceFile(bytes);
    assertEveryCommandFails(cause);
  }

  @Test
  void unreadableFileIsNamed() throws IOException {
    Files.delete(file);
    Files.createDirectory(file);
    assertEveryCommandFails("not a regular file");
  }

  @Test
  void missingProcessFileOrFolderIsNamed() {
    Run.in(dir, "show --pid 0").assertFailed(1, "no stats segment for pid 0");
    Run.in(dir, "show --name nobody").assertFailed(1, "named 'nobody'");
    Run.in(dir, "show --file " + dir.resolve("gone")).assertFailed(1, "gone: no such file");
    Run.in(dir.resolve("gone"), "show").assertFailed(1, "no stats segment in");
    Run.in(file, "list").assertFailed(1, "not a folder");
  }

  @Test
  void partOfAHostNameChoosesNothingAndIsToldTheWhole() {
    stats.heartbeat(); // This publishes the host name.
    String whole = Proc.hostName();
    assumeTrue(whole.length() > 1, "the host name has no part");
    String part = " --container " + whole.substring(0, whole.length() - 1);
    String hint = "--container takes a whole host name, such as " + whole;
    Run.in(dir, "show" + part).assertFailed(1, hint);
    Run.in(dir, "acceleration off --all" + part).assertFailed(1, hint);
    assertThat(Run.in(dir, "show --name nobody --container " + whole).err()).doesNotContain(hint);
  }

  @Test
  void badFileDoesNotHideAGoodOne() throws IOException {
    Files.createFile(dir.resolve("0-0.stats"));
    assertThat(Run.in(dir, "show").status()).isZero();
    Run list = Run.in(dir, "list -f csv");
    assertThat(list.status()).isOne();
    assertThat(list.out()).contains(ProcessHandle.current().pid() + ",");
    assertThat(list.err()).hasLineCount(1).contains("0-0.stats");
  }

  private void replaceFile(byte[] bytes) throws IOException {
    Files.delete(file);
    Files.write(file, bytes);
  }

  private void assertEveryCommandFails(String cause) {
    for (String command :
        List.of("list", "show", "watch -c 1", "explain", "show --pid " + StatsFolder.pidOf(file))) {
      Run.in(dir, command).assertFailed(1, file.toString(), cause);
    }
  }
}
