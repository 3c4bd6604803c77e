package io.ringway.benchmarks.veth;

import io.ringway.benchmarks.suite.pair.Jvms;
import io.ringway.benchmarks.veth.EndPair.Kind;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.function.Consumer;

/** Compares Ringway with the kernel. Each round has new JVMs, since no two compile alike. */
public final class VethBenchmark {
  private static final int ROUNDS = 5;
  private static final int ROUND_TRIP_PAIRS = 40;
  private static final int ONE_WAY_PAIRS = 2;
  private static final double ROUND_TRIP_TARGET = 0.9;
  private static final double RATE_TARGET = 1.3;
  private static final String LINE = "| %-46s | %8s | %8s | %5s | %-12s | %-20s |%n";

  private final Comparison roundTrip = new Comparison();
  private final Comparison sockperf = new Comparison();
  private final Comparison toKernel = new Comparison();
  private final Comparison bothEnds = new Comparison();

  private VethBenchmark() {}

  /** Returns whether both targets were met. */
  public static boolean run(Jvms jvms, PrintWriter out, Consumer<String> progress)
      throws IOException {
    VethBenchmark benchmark = new VethBenchmark();
    for (int round = 1; round <= ROUNDS; round++) {
      progress.accept("round " + round + " of " + ROUNDS);
      benchmark.runRound(jvms);
    }
    return benchmark.report(out);
  }

  private void runRound(Jvms jvms) throws IOException {
    try (Testbed testbed = Testbed.create();
        EndPair kernel = new EndPair(Kind.KERNEL, testbed, jvms);
        EndPair oneEnd = new EndPair(Kind.RINGWAY_TO_KERNEL, testbed, jvms);
        EndPair both = new EndPair(Kind.RINGWAY_TO_RINGWAY, testbed, jvms)) {
      kernel.warmUpRoundTrips();
      oneEnd.warmUpRoundTrips();
      roundTrip.takeTurns(ROUND_TRIP_PAIRS, kernel::roundTripMicros, oneEnd::roundTripMicros);
      sockperf.takeTurns(1, kernel::sockperfMicros, oneEnd::sockperfMicros);

      kernel.warmUpOneWay();
      oneEnd.warmUpOneWay();
      both.warmUpOneWay();
      toKernel.takeTurns(ONE_WAY_PAIRS, kernel::thousandsPerSecond, oneEnd::thousandsPerSecond);
      bothEnds.takeTurns(ONE_WAY_PAIRS, kernel::thousandsPerSecond, both::thousandsPerSecond);
    }
  }

  private boolean report(PrintWriter out) {
    boolean quick = roundTrip.ratio() <= ROUND_TRIP_TARGET;
    boolean plenty = bothEnds.ratio() >= RATE_TARGET;
    String title = "64 bytes, copy-mode veth, spinning";
    out.printf(LINE, title, "kernel", "Ringway", "ratio", "middle half", "target");
    out.printf(LINE, "---", "---", "---", "---", "---", "---");
    String atMost = "at most " + ROUND_TRIP_TARGET + verdict(quick);
    String atLeast = "at least " + RATE_TARGET + verdict(plenty);
    out.print(row("round trip with a kernel peer, us", roundTrip, atMost));
    out.print(row("round trip of a sockperf client, us", sockperf, ""));
    out.print(row("one way, both ends alike, thousands a second", bothEnds, atLeast));
    out.print(row("one way to a kernel peer, thousands a second", toKernel, ""));
    out.flush();
    return quick && plenty;
  }

  private static String row(String name, Comparison figures, String target) {
    return LINE.formatted(
        name,
        rounded(figures.kernel()),
        rounded(figures.ringway()),
        rounded(figures.ratio()),
        rounded(figures.lowerQuartile()) + " to " + rounded(figures.upperQuartile()),
        target);
  }

  private static String rounded(double figure) {
    return String.format(Locale.ROOT, "%.2f", figure);
  }

  private static String verdict(boolean met) {
    return met ? ": met" : ": MISSED";
  }
}
