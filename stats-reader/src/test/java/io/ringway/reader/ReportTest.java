package io.ringway.reader;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.parser.StatsFolder;
import io.ringway.internal.stats.runlog.RunLogFile;
import io.ringway.internal.stats.runlog.RunRecorder;
import io.ringway.internal.stats.writer.SocketSlot;
import io.ringway.internal.stats.writer.Stats;
import io.ringway.reader.output.Console;
import io.ringway.reader.output.Terminal;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReportTest {
  private static final String MARKUP = "</td><script>a&b\033[2J";

  @TempDir Path dir;
  private Path log;

  @BeforeEach
  void writeLog() throws IOException {
    Stats stats = Stats.open(Optional.of(dir), 8, System.err::println);
    RunRecorder recorder = new RunRecorder(stats);
    SteadyWriter.socket(stats, 7000, Reason.PLAIN_PEER).add(Counter.RX_KERNEL_BYTES, 100);
    SocketSlot fast = SteadyWriter.socket(stats, 7001, Reason.NONE);
    fast.add(Counter.TX_ACCELERATED_BYTES, 300);
    fast.recordSent(300);
    stats.openRing(fast, MARKUP).add(Counter.RING_OUT_OF_BUFFER_DROPS, 4);
    log = RunLogFile.write(recorder.finish(Map.of("odd", MARKUP), Set.of("odd")), dir);
  }

  @Test
  void jsonOfLogAndOfSegmentHasTheTotalsOfShow() throws IOException {
    String totals = Run.in(dir, "show --format json").json().get(0).get("totals").toString();
    JsonObject fromLog = report(log, "json").json().get(0);
    JsonObject fromSegment = report(new StatsFolder(dir).files().get(0), "json").json().get(0);
    assertThat(fromLog.get("totals")).hasToString(totals);
    assertThat(fromSegment.get("totals")).hasToString(totals);
    assertThat(fromSegment.get("peers")).isEqualTo(fromLog.get("peers"));
    assertThat(fromSegment.get("anomalies")).isEqualTo(fromLog.get("anomalies"));
    assertThat(fromLog.get("message_sizes"))
        .hasToString("{\"rx\":[],\"tx\":[{\"min_bytes\":288,\"max_bytes\":303,\"count\":1}]}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"table", "html"})
  void findingsComeFirst(String format) {
    assertThat(report(log, format).out())
        .containsSubsequence(
            "Out-of-buffer drops: 4",
            "75.0% of 400 B was accelerated",
            "plain_peer: 1 socket",
            "Rates per second",
            "Message sizes",
            "127.0.0.1:41000",
            "Non-default settings")
        .doesNotContain("\033");
  }

  @Test
  void pageIsSelfContainedAndNamesStayText() {
    assertThat(report(log, "html").out())
        .containsSubsequence("Findings", "<svg", "<path", "<svg", "<rect")
        .contains("&lt;/td&gt;&lt;script&gt;a&amp;b")
        .doesNotContain("<script", "src=", "href=", "url(", "NaN");
  }

  @ParameterizedTest
  @ValueSource(strings = {"table", "json", "html"})
  void damagedRegionIsNamedAndTheOthersAreShown(String format) throws IOException {
    damageLastRegion();
    Run run = report(log, format);
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.err()).hasLineCount(1).contains("region 'anomalies' is damaged");
    assertThat(run.out()).contains("127.0.0.1:41000").doesNotContain("No drops");
  }

  @Test
  void logOfTheFirstFormatOpensWholeWithAChartOfItsPaths() {
    Run run =
        report(
            Path.of(
                "../stats-shm/src/test/resources/io/ringway/internal/stats/runlog/version-1.rwlog"),
            "html");
    assertThat(run.status()).as(run.err()).isZero();
    assertThat(run.out())
        .containsSubsequence("Findings", "by path", "area kernel", "area accelerated", "Totals")
        .doesNotContain("NaN", "are lost");
  }

  @Test
  void damagedRegionIsNullInJson() throws IOException {
    damageLastRegion();
    JsonObject json = JsonParser.parseString(report(log, "json").out()).getAsJsonObject();
    assertThat(json.get("anomalies").isJsonNull()).isTrue();
    assertThat(json.get("missing")).hasToString("[\"anomalies\"]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"table", "json", "html"})
  void hugeNameIsRefusedInOneLine(String format) throws IOException {
    report(logWith(Map.of("x".repeat(3_000_000), "on")), format)
        .assertFailed(1, "a name of 3000000 bytes, over the limit");
  }

  @ParameterizedTest
  @ValueSource(strings = {"table", "json", "html"})
  void hugeSettingIsShownWholeAndWidensNoOtherRow(String format) throws IOException {
    String rules = "server 7000, ".repeat(250_000) + "client 1";
    Map<String, String> settings = new HashMap<>(Map.of("ringway.exclude", rules));
    for (int i = 0; i < 4000; i++) {
      settings.put("key" + i, "on");
    }

    Run run = report(logWith(settings), format);

    assertThat(run.status()).as(run.err()).isZero();
    assertThat(run.out().contains(rules)).isTrue();
    assertThat(run.out().length()).isLessThan(rules.length() + 100 * settings.size());
  }

  @Test
  void unusableFileFailsInOneLine() throws IOException {
    report(dir.resolve("absent"), "table").assertFailed(1, "no such file");
    report(dir, "table").assertFailed(1, dir.toString());
    report(Files.writeString(log, "hello"), "html").assertFailed(1, "not a Ringway run log");
    report(log, "csv").assertFailed(2, "csv");
  }

  @Test
  void aCommandThatFindsTheDiskFullFails() throws IOException {
    StringWriter err = new StringWriter();
    try (PrintWriter full = new PrintWriter("/dev/full", UTF_8)) {
      Console console = new Console(full, new PrintWriter(err), Terminal.NONE);
      assertThat(Main.run(console, "report", log.toString(), "--format", "html")).isEqualTo(1);
      assertThat(Main.run(console, "generate-completion")).isEqualTo(1);
    }
    assertThat(err.toString().lines())
        .hasSize(2)
        .allMatch(line -> line.contains("cannot write the whole output"));
  }

  private Path logWith(Map<String, String> settings) throws IOException {
    RunRecorder recorder = new RunRecorder(Stats.inMemory(1));
    return RunLogFile.write(recorder.finish(settings, settings.keySet()), dir.resolve("other"));
  }

  private void damageLastRegion() throws IOException {
    byte[] bytes = Files.readAllBytes(log);
    bytes[bytes.length - 9]++;
    Files.write(log, bytes);
  }

  private static Run report(Path file, String format) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    Console console = new Console(new PrintWriter(out), new PrintWriter(err), Terminal.NONE);
    int status = Main.run(console, "report", file.toString(), "--format", format);
    return new Run(status, out.toString(), err.toString());
  }
}
