package io.ringway.benchmarks.suite.report;

import static java.util.Objects.requireNonNull;

import io.ringway.benchmarks.suite.pair.Contender;
import io.ringway.benchmarks.suite.pair.Jvms;
import io.ringway.benchmarks.suite.pair.Proc;
import io.ringway.benchmarks.suite.pair.Route;
import io.ringway.benchmarks.suite.row.Metric;
import io.ringway.benchmarks.suite.row.Outcome;
import io.ringway.benchmarks.suite.row.Row;
import io.ringway.benchmarks.suite.row.Units;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Turns outcomes into Markdown. */
public final class Report {
  private final Map<Contender, Outcome> outcomes;

  public Report(Map<Contender, Outcome> outcomes) {
    this.outcomes = outcomes;
  }

  public static String machine(Jvms jvms) throws IOException {
    return String.format(
        Locale.ROOT,
        "%s, %d cores, %s; Linux %s; %s",
        Proc.processorName(),
        Runtime.getRuntime().availableProcessors(),
        Units.size((double) Proc.memoryBytes()),
        System.getProperty("os.version"),
        jvms.version());
  }

  public String comparisons(List<Row> rows) {
    Table table =
        new Table(
            "workload",
            "Ringway",
            "peer",
            "peer's figure",
            "paired ratio",
            "ratio of medians",
            "target",
            "result");
    for (Row row : rows) {
      double ours = ours(row);
      double peers = peers(row);
      double ratio = pairedRatio(row);
      table.add(
          row.workload(),
          row.metric().format(ours),
          row.peer().name(),
          row.peerMetric().format(peers),
          times(ratio),
          times(ours / peers),
          row.target().describe(row.metric()),
          noResult(row).orElse(row.target().verdict(ours, peers, ratio)));
    }
    return table.toString();
  }

  public String sideBySide(List<Row> rows) {
    Table table = new Table("workload", "JDK", "Ringway", "Ringway is");
    for (Row row : rows) {
      double speedUp = speedUp(row);
      String verdict =
          speedUp >= 1
              ? Units.number(speedUp) + "x faster"
              : Units.number(1 / speedUp) + "x slower";
      table.add(
          row.workload(),
          row.metric().format(peers(row)),
          row.metric().format(ours(row)),
          noResult(row).orElse(verdict));
    }
    return table.toString();
  }

  /** Each workload's speed over its peer's, for the rows whose figures count. */
  public Map<String, Double> gains(List<Row> rows) {
    Map<String, Double> gains = new LinkedHashMap<>();
    for (Row row : rows) {
      if (noResult(row).isEmpty() && Double.isFinite(speedUp(row)) && speedUp(row) > 0) {
        gains.putIfAbsent(row.workload(), speedUp(row));
      }
    }
    return gains;
  }

  private double speedUp(Row row) {
    return row.metric() == Metric.P50 ? 1 / pairedRatio(row) : pairedRatio(row);
  }

  public String contenders() {
    Table table =
        new Table(
            "contender", "p50", "p99", "p99.9", "messages", "slowest to fastest round", "route");
    for (Outcome outcome : outcomes.values()) {
      if (outcome.inPlay()) {
        double[] rates = outcome.sorted(Metric.RATE);
        String routes =
            outcome.contender.pair().route() == Route.UNKNOWN
                ? Route.UNKNOWN.label
                : outcome.rounds.stream()
                    .map(round -> round.route().label)
                    .distinct()
                    .collect(Collectors.joining(", "));
        table.add(
            outcome.contender.name(),
            Units.time(outcome.median(Metric.P50)),
            Units.time(outcome.median(Metric.P99)),
            Units.time(outcome.median(Metric.P99_9)),
            Units.perSecond(outcome.median(Metric.RATE)),
            Units.perSecond(rates[0]) + " to " + Units.perSecond(rates[rates.length - 1]),
            routes);
      }
    }
    return table.toString();
  }

  /** A list of the contenders whose figures do not count; empty if all do. */
  public String faults() {
    StringBuilder list = new StringBuilder();
    for (Outcome outcome : outcomes.values()) {
      outcome
          .fault()
          .ifPresent(
              fault ->
                  list.append("- ")
                      .append(outcome.contender.name())
                      .append(": ")
                      .append(fault.replaceAll("\\p{Cntrl}", " "))
                      .append('\n'));
    }
    return list.toString();
  }

  /** A list of the contenders that could not run here; empty if all could. */
  public String skipped() {
    return outcomes.values().stream()
        .flatMap(
            o -> o.skipReason().map(why -> "- " + o.contender.name() + ": " + why + "\n").stream())
        .collect(Collectors.joining());
  }

  /** What stands in place of the verdict of a row that does not count or did not run. */
  private Optional<String> noResult(Row row) {
    return row.contenders().stream()
        .flatMap(contender -> outcome(contender).fault().stream())
        .map(fault -> fault.substring(0, fault.indexOf(':')))
        .findFirst()
        .or(() -> outcome(row.ours()).skipReason().map(reason -> "SKIPPED"));
  }

  private static String times(double ratio) {
    return Double.isFinite(ratio) ? Units.number(ratio) + "x" : "-";
  }

  private double pairedRatio(Row row) {
    return outcome(row.ours()).pairedRatio(row.metric(), outcome(row.peer()), row.peerMetric());
  }

  private double ours(Row row) {
    return outcome(row.ours()).median(row.metric());
  }

  private double peers(Row row) {
    return outcome(row.peer()).median(row.peerMetric());
  }

  private Outcome outcome(Contender contender) {
    return requireNonNull(outcomes.get(contender));
  }
}
