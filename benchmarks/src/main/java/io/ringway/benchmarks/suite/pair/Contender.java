package io.ringway.benchmarks.suite.pair;

import io.ringway.benchmarks.workload.Load;
import java.util.Locale;

/**
 * A pair of processes under one kind of load.
 *
 * @param rate messages a second, {@link Load#FLAT_OUT} or {@link #SILENT}
 */
public record Contender(String name, Pair pair, int rate) {
  public static final int SILENT = -1;

  public Contender(String name, Pair pair) {
    this(name, pair, Load.FLAT_OUT);
  }

  public Contender at(int rate) {
    return new Contender(name + (rate == SILENT ? ", silent" : ", " + rate + "/s"), pair, rate);
  }

  /** Sparse traffic needs longer rounds to show its cost. */
  int roundFactor() {
    return rate != Load.FLAT_OUT && rate <= 100 ? 4 : 1;
  }

  public String fileName() {
    return name.toLowerCase(Locale.ROOT).replace(",", "").replaceAll("[^a-z0-9]+", "-");
  }
}
