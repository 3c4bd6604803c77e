package io.ringway.benchmarks.suite.pair;

import io.ringway.benchmarks.workload.Load;
import io.ringway.benchmarks.workload.Waiting;
import java.time.Duration;
import java.util.Locale;

/**
 * A pair of processes under one kind of load.
 *
 * @param rate messages a second, {@link Load#FLAT_OUT} or {@link #SILENT}
 * @param firstSeconds how long a new pair of JVMs runs in each turn, or {@link #WARM}
 */
public record Contender(String name, Pair pair, int rate, int firstSeconds) {
  public static final int SILENT = -1;

  /** One pair of JVMs is warmed up, and takes every turn. */
  private static final int WARM = 0;

  private static final int SPARSE_RATE = 100;
  private static final int SPARSE_ROUND_FACTOR = 10;
  private static final int CROWD_TURN_FACTOR = 2;

  public Contender(String name, Pair pair) {
    this(name, pair, Load.FLAT_OUT, WARM);
  }

  public Contender at(int rate) {
    String suffix = rate == SILENT ? ", silent" : ", " + rate + "/s";
    return new Contender(name + suffix, pair, rate, firstSeconds);
  }

  public Contender inFirst(int seconds) {
    return new Contender(name + ", first " + seconds + " s", pair, rate, seconds);
  }

  public boolean fresh() {
    return firstSeconds != WARM;
  }

  public int turnsInRound() {
    return fresh() || sparse() ? 1 : Plan.TURNS_IN_ROUND;
  }

  Duration turn(Plan plan) {
    if (fresh()) {
      return Duration.ofSeconds(firstSeconds);
    }
    if (sparse()) {
      return plan.round().multipliedBy(SPARSE_ROUND_FACTOR);
    }
    // Starting and stopping many threads would be much of a short turn.
    boolean crowd = pair.shape().waiting() == Waiting.BLOCKING && pair.shape().active() > 1;
    return plan.turn().multipliedBy(crowd ? CROWD_TURN_FACTOR : 1);
  }

  /** Sparse traffic needs one long turn, or the cost of driving it would hide its own. */
  private boolean sparse() {
    return rate != Load.FLAT_OUT && rate <= SPARSE_RATE;
  }

  public String fileName() {
    return name.toLowerCase(Locale.ROOT).replace(",", "").replaceAll("[^a-z0-9]+", "-");
  }
}
