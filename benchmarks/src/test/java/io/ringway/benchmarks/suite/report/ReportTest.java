package io.ringway.benchmarks.suite.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.benchmarks.suite.pair.Contender;
import io.ringway.benchmarks.suite.pair.Round;
import io.ringway.benchmarks.suite.pair.Route;
import io.ringway.benchmarks.suite.pair.Usage;
import io.ringway.benchmarks.suite.pair.Witness;
import io.ringway.benchmarks.suite.row.Contenders;
import io.ringway.benchmarks.suite.row.Metric;
import io.ringway.benchmarks.suite.row.Outcome;
import io.ringway.benchmarks.suite.row.Row;
import io.ringway.benchmarks.suite.row.Target;
import io.ringway.benchmarks.suite.row.Units;
import io.ringway.benchmarks.workload.Result;
import io.ringway.benchmarks.workload.Waiting;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.Map;
import javax.xml.parsers.DocumentBuilderFactory;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.w3c.dom.Document;

class ReportTest {
  private static final Contender OURS = Contenders.roundTrip(Waiting.SPIN).ringway();
  private static final Contender PEER = Contenders.roundTrip(Waiting.SPIN).jdk();
  private static final Usage IDLE = new Usage(0, 0, 0, 0, 0);
  private static final List<Row> ROWS =
      List.of(new Row("id", "trip", OURS, PEER, Metric.P50, Target.atMost(0.25)));

  @Test
  void targetIsJudgedByAdjacentTurnsAndTheRatioOfMediansStandsBeside() {
    Report report =
        report(
            outcome(OURS, Route.RINGS, 100, 400, 400),
            outcome(PEER, Route.KERNEL, 500, 1000, 2000));

    assertThat(report.comparisons(ROWS))
        .isEqualTo(
            """
        | workload | Ringway | peer             | peer's figure | paired ratio | ratio of medians | target        | result |
        | -------- | ------- | ---------------- | ------------- | ------------ | ---------------- | ------------- | ------ |
        | trip     | 400 ns  | JDK TCP spinning | 1 us          | 0.2x         | 0.4x             | at most 0.25x | met    |
        """);
    assertThat(report.sideBySide(ROWS)).contains("5x faster");
    assertThat(report.faults()).isEmpty();
    assertThat(report.skipped()).isEmpty();
  }

  @Test
  void skippedRowSaysWhyAndIsNeitherAVerdictNorAFault() {
    Outcome ours = new Outcome(OURS);
    Outcome peers = new Outcome(PEER);
    ours.skip("too old");
    peers.skip("too old");

    Report report = report(ours, peers);

    assertThat(report.comparisons(ROWS)).contains("SKIPPED").doesNotContain("met", "missed");
    assertThat(report.skipped()).contains("- Ringway TCP spinning: too old\n");
    assertThat(report.contenders()).hasLineCount(2);
    assertThat(report.faults()).isEmpty();
  }

  @Test
  void lossIsShownAsALoss() {
    Report report = report(outcome(OURS, Route.RINGS, 400), outcome(PEER, Route.KERNEL, 200));

    assertThat(report.comparisons(ROWS)).contains("missed");
    assertThat(report.sideBySide(ROWS)).contains("2x slower");
  }

  @Test
  void figureFromTheWrongRouteNeverMeetsATarget() {
    Report ours = report(outcome(OURS, Route.MIXED, 100), outcome(PEER, Route.KERNEL, 1000));
    Report peers = report(outcome(OURS, Route.RINGS, 100), outcome(PEER, Route.RINGS, 1000));

    assertThat(ours.comparisons(ROWS)).contains("NOT ON RINGS").doesNotContain("met");
    assertThat(peers.comparisons(ROWS)).contains("NOT ON THE KERNEL").doesNotContain("met");
  }

  @Test
  void failedPeerKeepsOurFigureAndGivesItsReason() {
    Outcome failed = new Outcome(PEER);
    failed.fail("the server hung");

    Report report = report(outcome(OURS, Route.RINGS, 100), failed);

    assertThat(report.comparisons(ROWS)).contains("100 ns", "FAILED");
    assertThat(report.contenders()).hasLineCount(3);
    assertThat(report.faults()).isEqualTo("- JDK TCP spinning: FAILED: the server hung\n");
  }

  @ParameterizedTest
  @CsvSource({
    "RATIO_AT_MOST,2,met",
    "RATIO_AT_MOST,1.9,missed",
    "RATIO_AT_LEAST,2,met",
    "RATIO_AT_LEAST,2.1,missed",
    "FIGURE_AT_MOST,10,met",
    "FIGURE_AT_MOST,9,missed",
    "EXCESS_AT_MOST,5,met",
    "EXCESS_AT_MOST,4,missed"
  })
  void targetsIncludeTheirBound(Target.Kind kind, double bound, String verdict) {
    assertThat(new Target(kind, bound).verdict(10, 5, 2)).isEqualTo(verdict);
  }

  @ParameterizedTest
  @CsvSource({"0,met: 100%", "0.05,met: 95%", "0.06,missed: 94%", "1,missed: 0%"})
  void bytesThatLeftTheKernelAreShownAsTheShareOnRings(double kernelRatio, String verdict) {
    Target target = new Target(Target.Kind.ON_RINGS_AT_LEAST, 0.95);

    assertThat(target.verdict(1000 * kernelRatio, 1000, kernelRatio)).isEqualTo(verdict);
  }

  @ParameterizedTest
  @CsvSource({"0,0 ns", "213.4,213 ns", "999.7,1 us", "48250,48.3 us", "2e9,2 s", "NaN,-"})
  void timesHaveThreeDigits(double nanos, String text) {
    assertThat(Units.time(nanos)).isEqualTo(text);
  }

  @ParameterizedTest
  @CsvSource({"64000,1000,KERNEL", "0,0,RINGS", "8000,1000,RINGS", "6400,100,MIXED"})
  void witnessTellsPayloadFromWakeUps(long bytesWritten, long writeCalls, Route route) {
    Result thousandMessages = Result.oneWay(1000, 1000, 64_000, 1);
    Usage client = new Usage(bytesWritten, writeCalls, 0, 0, 0);

    assertThat(Route.of(Witness.WRITES.kernelShare(thousandMessages, client, IDLE, 0, 0)))
        .isEqualTo(route);
  }

  @ParameterizedTest
  @CsvSource({"0,0", "0.000000395,under 0.001", "0.001,0.001", "0.03582,0.0358"})
  void figuresTooSmallToMatterShowNoDigits(double value, String text) {
    assertThat(Units.number(value)).isEqualTo(text);
  }

  @Test
  void gainsLeaveOutFiguresThatDoNotCount() {
    Outcome peers = outcome(PEER, Route.KERNEL, 500);

    assertThat(report(outcome(OURS, Route.RINGS, 100), peers).gains(ROWS))
        .isEqualTo(Map.of("trip", 5.0));
    assertThat(report(outcome(OURS, Route.KERNEL, 100), peers).gains(ROWS)).isEmpty();
  }

  @Test
  void gainPlotPutsTheLargestFirstAndShowsALoss() throws Exception {
    String svg = GainPlot.draw(Map.of("a < b", 0.5, "fast", 40.0));

    Document plot =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(new ByteArrayInputStream(svg.getBytes(UTF_8)));
    assertThat(plot.getDocumentElement().getTextContent())
        .containsSubsequence("1x", "10x", "fast", "40x", "a < b", "0.5x");
  }

  @Test
  void plotIsWellFormedWithACurveEach() throws Exception {
    String svg =
        PercentilePlot.draw(
            "a < b & c",
            Map.of(
                "ours",
                outcome(OURS, Route.RINGS, 200, 900).latency(),
                "theirs",
                outcome(PEER, Route.KERNEL, 50_000).latency()));

    Document plot =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(new ByteArrayInputStream(svg.getBytes(UTF_8)));

    assertThat(plot.getElementsByTagName("polyline").getLength()).isEqualTo(2);
    assertThat(plot.getDocumentElement().getTextContent())
        .contains("a < b & c", "100 ns", "100 us", "99.99%");
  }

  private static Report report(Outcome ours, Outcome peers) {
    return new Report(Map.of(OURS, ours, PEER, peers));
  }

  private static Outcome outcome(Contender contender, Route route, long... nanosByRound) {
    Outcome outcome = new Outcome(contender);
    for (long nanos : nanosByRound) {
      Histogram latency = Result.newHistogram();
      latency.recordValue(nanos);
      Round turn = new Round(new Result(1, 1, 128, nanos, 0, latency), IDLE, IDLE, route);
      outcome.addRound(List.of(turn), contender.equals(OURS) ? PEER : OURS);
    }
    return outcome;
  }
}
