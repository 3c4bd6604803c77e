package io.ringway.benchmarks.suite;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ringway.benchmarks.suite.pair.Contender;
import io.ringway.benchmarks.suite.pair.Jvms;
import io.ringway.benchmarks.suite.pair.Plan;
import io.ringway.benchmarks.suite.pair.Round;
import io.ringway.benchmarks.suite.report.GainPlot;
import io.ringway.benchmarks.suite.report.PercentilePlot;
import io.ringway.benchmarks.suite.report.Report;
import io.ringway.benchmarks.suite.report.Table;
import io.ringway.benchmarks.suite.row.Contenders;
import io.ringway.benchmarks.suite.row.Headlines;
import io.ringway.benchmarks.suite.row.Outcome;
import io.ringway.benchmarks.suite.row.Row;
import io.ringway.benchmarks.suite.row.Rows;
import io.ringway.benchmarks.suite.row.Runner;
import io.ringway.benchmarks.suite.row.Target;
import io.ringway.benchmarks.suite.row.Units;
import io.ringway.benchmarks.workload.Load;
import io.ringway.benchmarks.workload.Protocol;
import io.ringway.benchmarks.workload.Waiting;
import java.io.IOException;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramLogWriter;

/** Measures the chosen rows, and writes the report, the histogram logs and the plots. */
public final class Suite {
  private final List<Row> rows;

  /**
   * Chooses rows by id, or all of them if none is given.
   *
   * @throws IllegalArgumentException if an id is unknown
   */
  public Suite(List<String> only) {
    List<Row> all = Rows.all();
    List<String> ids = all.stream().map(Row::id).distinct().toList();
    for (String id : only) {
      if (!ids.contains(id)) {
        throw new IllegalArgumentException(
            "no row is called '" + id + "'; choose from " + String.join(", ", ids));
      }
    }
    rows = all.stream().filter(row -> only.isEmpty() || only.contains(row.id())).toList();
  }

  public String list() {
    Table table = new Table("id", "workload", "peer", "target");
    rows.forEach(
        row ->
            table.add(
                row.id(), row.workload(), row.peer().name(), row.target().describe(row.metric())));
    return table.toString();
  }

  /** Returns whether every figure counts. A missed target is a figure like any other. */
  public boolean run(Jvms jvms, Plan plan, Path folder, PrintWriter out, Consumer<String> progress)
      throws IOException, InterruptedException {
    Path logs = Files.createDirectories(folder.resolve("logs"));
    StringBuilder text = new StringBuilder(conditions(jvms, plan));
    Map<Contender, Outcome> outcomes = new Runner(jvms, plan, logs, progress).run(rows);
    Report report = new Report(outcomes);
    section(text, "Targets", report, row -> !row.target().equals(Target.NONE));
    section(text, "Also measured", report, row -> row.target().equals(Target.NONE));
    text.append("\n## Contenders\n\n").append(report.contenders());
    String skipped = report.skipped();
    if (!skipped.isEmpty()) {
      text.append("\n## Skipped\n\n").append(skipped);
    }
    String faults = report.faults();
    if (!faults.isEmpty()) {
      text.append("\n## FIGURES THAT DO NOT COUNT\n\n").append(faults);
    }
    out.print(text);
    out.flush();
    Files.writeString(folder.resolve("report.md"), text);
    writeHistograms(outcomes.values(), Files.createDirectories(folder.resolve("histograms")));
    plot(
        folder.resolve("percentiles.svg"),
        "64-byte round trip, back to back",
        outcomes,
        Load.FLAT_OUT);
    plot(
        folder.resolve("fixed-rate.svg"),
        "64-byte round trip, 10,000 a second",
        outcomes,
        Rows.FIXED_RATE);
    plotGains(folder.resolve("gains.svg"), report);
    progress.accept("wrote " + folder);
    return faults.isEmpty();
  }

  private void section(StringBuilder text, String heading, Report report, Predicate<Row> belongs) {
    List<Row> chosen = rows.stream().filter(belongs).toList();
    if (!chosen.isEmpty()) {
      text.append("\n## ").append(heading).append("\n\n").append(report.comparisons(chosen));
    }
  }

  private static String conditions(Jvms jvms, Plan plan) throws IOException {
    return String.format(
        Locale.ROOT,
        "%s.%nMedians of rounds: %d a row, of %s each. A time is the p50 unless the row says otherwise, and includes one clock reading (%s).%n"
            + "A ratio is Ringway's figure over the peer's. Targets are judged by the paired ratio: the median over adjacent turns of %s.%n"
            + "Ringway's settings: %s.%n",
        Report.machine(jvms),
        plan.rounds(),
        Units.time((double) plan.round().toNanos()),
        Units.time(clockNanos()),
        Units.time((double) plan.turn().toNanos()),
        jvms.ringwayOptions().isEmpty() ? "default" : String.join(" ", jvms.ringwayOptions()));
  }

  private static double clockNanos() {
    int readings = 2_000_000;
    long start = System.nanoTime();
    long last = start;
    for (int i = 0; i < readings; i++) {
      last = System.nanoTime();
    }
    return (last - start) / (double) readings;
  }

  /** One log a contender, with one interval a round, laid end to end. */
  private static void writeHistograms(Collection<Outcome> outcomes, Path folder)
      throws IOException {
    // A log from an earlier run must not pass for one of this run's.
    for (Row row : Rows.all()) {
      for (Contender contender : row.contenders()) {
        Files.deleteIfExists(histogramLog(folder, contender));
      }
    }
    for (Outcome outcome : outcomes) {
      if (outcome.latency().getTotalCount() > 0) {
        try (PrintStream file =
            new PrintStream(histogramLog(folder, outcome.contender).toFile(), UTF_8)) {
          HistogramLogWriter log = new HistogramLogWriter(file);
          log.outputLogFormatVersion();
          log.outputComment(outcome.contender.name() + ", in nanoseconds");
          log.outputLegend();
          double start = 0;
          for (Round round : outcome.rounds) {
            double end = start + round.result().nanos() / 1e9;
            log.outputIntervalHistogram(start, end, round.result().latency());
            start = end;
          }
        }
      }
    }
  }

  private static Path histogramLog(Path folder, Contender contender) {
    return folder.resolve(contender.fileName() + ".hlog");
  }

  private void plotGains(Path file, Report report) throws IOException {
    Map<String, Double> gains = report.gains(Headlines.among(rows));
    if (gains.isEmpty()) {
      Files.deleteIfExists(file);
    } else {
      Files.writeString(file, GainPlot.draw(gains));
    }
  }

  /** Plots the single-connection round trips whose figures count. */
  private static void plot(Path file, String title, Map<Contender, Outcome> outcomes, int rate)
      throws IOException {
    List<Contender> plotted = new ArrayList<>(List.of(Contenders.FLOOR, Contenders.AERON));
    for (Waiting waiting : Waiting.values()) {
      plotted.add(Contenders.roundTrip(waiting).ringway());
      plotted.add(Contenders.roundTrip(waiting).jdk());
    }
    plotted.add(Contenders.roundTrip(Protocol.UNIX, Waiting.SPIN).jdk());
    Map<String, Histogram> curves = new LinkedHashMap<>();
    for (Contender contender : plotted) {
      Outcome outcome = outcomes.get(rate == Load.FLAT_OUT ? contender : contender.at(rate));
      if (outcome != null && outcome.fault().isEmpty()) {
        curves.put(contender.name(), outcome.latency());
      }
    }
    if (curves.isEmpty()) {
      Files.deleteIfExists(file);
    } else {
      Files.writeString(file, PercentilePlot.draw(title, curves));
    }
  }
}
