package io.ringway.benchmarks.suite.row;

import io.ringway.benchmarks.suite.pair.Contender;
import io.ringway.benchmarks.suite.pair.Round;
import io.ringway.benchmarks.suite.pair.Route;
import io.ringway.benchmarks.workload.Result;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** A contender's rounds so far, or the reason that there will be no more. */
public final class Outcome {
  public final Contender contender;
  public final List<Round> rounds = new ArrayList<>();
  private @Nullable String failure;

  public Outcome(Contender contender) {
    this.contender = contender;
  }

  public void fail(String reason) {
    failure = reason;
  }

  public boolean failed() {
    return failure != null;
  }

  /** Why the figures do not count, if they do not. */
  public Optional<String> fault() {
    if (failure != null) {
      return Optional.of("FAILED: " + failure);
    }
    Route expected = contender.pair().route();
    long astray = rounds.stream().filter(round -> !expected.admits(round.route())).count();
    if (astray == 0) {
      return Optional.empty();
    }
    return Optional.of(
        (expected == Route.RINGS ? "NOT ON RINGS" : "NOT ON THE KERNEL")
            + ": in "
            + astray
            + " of "
            + rounds.size()
            + " rounds");
  }

  public double[] sorted(Metric metric) {
    return rounds.stream().mapToDouble(metric::of).sorted().toArray();
  }

  public double median(Metric metric) {
    double[] values = sorted(metric);
    return failed()
        ? Double.NaN
        : (values[(values.length - 1) / 2] + values[values.length / 2]) / 2;
  }

  /** Every round's round trips together. */
  public Histogram latency() {
    Histogram all = Result.newHistogram();
    rounds.forEach(round -> all.add(round.result().latency()));
    return all;
  }
}
