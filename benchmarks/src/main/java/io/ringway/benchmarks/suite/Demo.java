package io.ringway.benchmarks.suite;

import static io.ringway.benchmarks.suite.row.Contenders.oneWay;
import static io.ringway.benchmarks.suite.row.Contenders.roundTrip;

import io.ringway.benchmarks.suite.pair.Contender;
import io.ringway.benchmarks.suite.pair.Jvms;
import io.ringway.benchmarks.suite.pair.Plan;
import io.ringway.benchmarks.suite.report.Report;
import io.ringway.benchmarks.suite.row.Contenders;
import io.ringway.benchmarks.suite.row.Metric;
import io.ringway.benchmarks.suite.row.Outcome;
import io.ringway.benchmarks.suite.row.Row;
import io.ringway.benchmarks.suite.row.Runner;
import io.ringway.benchmarks.suite.row.Target;
import io.ringway.benchmarks.workload.Waiting;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The same program with and without Ringway, side by side. */
public final class Demo {
  private static final Plan PLAN =
      new Plan(3, Duration.ofMillis(150), Duration.ofMillis(600), Duration.ofSeconds(10));

  /** A round of fresh JVMs takes seven seconds, so the demo has only one. */
  private static final Plan ONCE = new Plan(1, PLAN.round(), PLAN.warmUp(), PLAN.patience());

  private Demo() {}

  /** Returns whether every figure counts. */
  public static boolean run(Jvms jvms, Path logs, PrintWriter out, Consumer<String> progress)
      throws IOException, InterruptedException {
    Files.createDirectories(logs);
    List<Row> rows = new ArrayList<>(warmRows());
    Map<Contender, Outcome> outcomes =
        new LinkedHashMap<>(new Runner(jvms, PLAN, logs, progress).run(rows));
    Row fresh = freshRow();
    progress.accept("starting fresh JVMs");
    outcomes.putAll(new Runner(jvms, ONCE, logs, progress).run(List.of(fresh)));
    rows.add(fresh);
    Report report = new Report(outcomes);
    String faults = report.faults();
    out.printf(
        "%nOne NIO program in two JVMs over loopback TCP, without and with -javaagent:ringway.jar%n");
    out.printf("%s%n%n%s%n", Report.machine(jvms), report.sideBySide(rows));
    out.println(
        faults.isEmpty()
            ? "The last row is one run of fresh JVMs. The others are medians for warm ones, compared over adjacent turns.\n"
                + "The kernel's counters confirm that Ringway's bytes bypassed it and the JDK's did not."
            : "THESE FIGURES DO NOT COUNT:\n" + faults);
    return faults.isEmpty();
  }

  private static Row freshRow() {
    Contenders.Match fresh = Contenders.freshJvms();
    return new Row(
        "demo",
        "round trips in the first three seconds",
        fresh.ringwayFromTheKernel().inFirst(3),
        fresh.jdk().inFirst(3),
        Metric.ROUND_TRIPS,
        Target.NONE);
  }

  private static List<Row> warmRows() {
    Contenders.Match selector = roundTrip(Waiting.SELECTOR);
    Contenders.Match spin = roundTrip(Waiting.SPIN);
    Contenders.Match small = oneWay(Contenders.SMALL);
    Contenders.Match large = oneWay(Contenders.LARGE);
    return List.of(
        row("64 B round trip, Selector", selector, selector, Metric.P50),
        row("64 B round trip, spinning", spin, spin, Metric.P50),
        row("Ringway's Selector against the JDK spinning", selector, spin, Metric.P50),
        row("one way, 64 B writes", small, small, Metric.RATE),
        row("one way, 64 KiB writes", large, large, Metric.BANDWIDTH));
  }

  private static Row row(
      String workload, Contenders.Match ours, Contenders.Match jdk, Metric metric) {
    return new Row("demo", workload, ours.ringway(), jdk.jdk(), metric, Target.NONE);
  }
}
