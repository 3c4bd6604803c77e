package io.ringway.benchmarks.suite.pair;

import java.time.Duration;

/**
 * How long to measure.
 *
 * @param round how long a contender runs in a round, over all its turns
 * @param warmUp how long a pair runs on its expected route before it is measured
 * @param patience how long a pair may take to reach that route, or overrun any command
 */
public record Plan(int rounds, Duration round, Duration warmUp, Duration patience) {
  /** Even, so that each of two contenders goes first equally often. */
  public static final int TURNS_IN_ROUND = 4;

  public Duration turn() {
    return round.dividedBy(TURNS_IN_ROUND);
  }
}
