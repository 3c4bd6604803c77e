package io.ringway.benchmarks.suite.row;

import static java.util.Objects.requireNonNull;

import io.ringway.benchmarks.suite.pair.Contender;
import io.ringway.benchmarks.suite.pair.Round;
import io.ringway.benchmarks.suite.pair.Route;
import io.ringway.benchmarks.workload.Result;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** A contender's rounds so far, or the reason that there will be no more. */
public final class Outcome {
  public final Contender contender;
  public final List<Round> rounds = new ArrayList<>();

  /** Only the figures of a turn are kept, since its histogram takes a quarter of a megabyte. */
  private final Map<Contender, List<Map<Metric, Double>>> turnsByRival = new HashMap<>();

  private @Nullable String failure;
  private @Nullable String skipReason;

  public Outcome(Contender contender) {
    this.contender = contender;
  }

  /** Adds a round, whose turns alternated with those of {@code rival}. */
  public void addRound(List<Round> turns, Contender rival) {
    rounds.add(turns.stream().reduce(Round::then).orElseThrow());
    for (Round turn : turns) {
      Map<Metric, Double> figures = new EnumMap<>(Metric.class);
      for (Metric metric : Metric.values()) {
        figures.put(metric, figure(metric, turn));
      }
      turnsByRival.computeIfAbsent(rival, unused -> new ArrayList<>()).add(figures);
    }
  }

  /** Leaves out a contender that cannot run here. That is no fault. */
  public void skip(String reason) {
    skipReason = reason;
  }

  public Optional<String> skipReason() {
    return Optional.ofNullable(skipReason);
  }

  public void fail(String reason) {
    failure = reason;
  }

  /** Whether it has neither failed nor been skipped. */
  public boolean inPlay() {
    return failure == null && skipReason == null;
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
        (expected == Route.KERNEL ? "NOT ON THE KERNEL" : "NOT ON RINGS")
            + ": in "
            + astray
            + " of "
            + rounds.size()
            + " rounds");
  }

  public double[] sorted(Metric metric) {
    return rounds.stream().mapToDouble(round -> figure(metric, round)).sorted().toArray();
  }

  public double median(Metric metric) {
    return inPlay() ? middle(sorted(metric)) : Double.NaN;
  }

  /**
   * The median, over pairs of adjacent turns, of this contender's figure over its rival's. A change
   * in the host's speed reaches both turns of nearly every pair, and so cancels.
   */
  public double pairedRatio(Metric metric, Outcome rival, Metric rivalMetric) {
    if (!inPlay() || !rival.inPlay()) {
      return Double.NaN;
    }
    double[] ours = turns(metric, rival.contender);
    double[] theirs = rival.turns(rivalMetric, contender);
    return middle(
        IntStream.range(0, Math.min(ours.length, theirs.length))
            .mapToDouble(turn -> ours[turn] / theirs[turn])
            .filter(ratio -> !Double.isNaN(ratio))
            .sorted()
            .toArray());
  }

  /** Every round's round trips together. */
  public Histogram latency() {
    Histogram all = Result.newHistogram();
    rounds.forEach(round -> all.add(round.result().latency()));
    return all;
  }

  private double[] turns(Metric metric, Contender rival) {
    return turnsByRival.getOrDefault(rival, List.of()).stream()
        .mapToDouble(figures -> requireNonNull(figures.get(metric)))
        .toArray();
  }

  private double figure(Metric metric, Round round) {
    return metric.of(round, contender.pair().shape());
  }

  private static double middle(double[] sorted) {
    return sorted.length == 0
        ? Double.NaN
        : (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }
}
