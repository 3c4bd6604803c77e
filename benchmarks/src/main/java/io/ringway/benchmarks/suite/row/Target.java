package io.ringway.benchmarks.suite.row;

/** What a row has to reach. A ratio is always Ringway's figure over the peer's. */
public record Target(Kind kind, double bound) {
  public static final Target NONE = new Target(Kind.NONE, 0);

  public enum Kind {
    NONE,
    RATIO_AT_MOST,
    RATIO_AT_LEAST,
    FIGURE_AT_MOST,
    EXCESS_AT_MOST,
    /** For kernel bytes: what the peer gives the kernel and Ringway does not is on rings. */
    ON_RINGS_AT_LEAST
  }

  public static Target atMost(double ratio) {
    return new Target(Kind.RATIO_AT_MOST, ratio);
  }

  static Target atLeast(double ratio) {
    return new Target(Kind.RATIO_AT_LEAST, ratio);
  }

  static Target figureAtMost(double figure) {
    return new Target(Kind.FIGURE_AT_MOST, figure);
  }

  static Target excessAtMost(double excess) {
    return new Target(Kind.EXCESS_AT_MOST, excess);
  }

  static Target onRingsAtLeast(double share) {
    return new Target(Kind.ON_RINGS_AT_LEAST, share);
  }

  public String verdict(double ours, double peers, double ratio) {
    return switch (kind) {
      case NONE -> "";
      case RATIO_AT_MOST -> verdict(ratio <= bound);
      case RATIO_AT_LEAST -> verdict(ratio >= bound);
      case FIGURE_AT_MOST -> verdict(ours <= bound);
      case EXCESS_AT_MOST -> verdict(ours - peers <= bound);
      case ON_RINGS_AT_LEAST -> verdict(1 - ratio >= bound) + ": " + Units.percent(1 - ratio);
    };
  }

  private static String verdict(boolean met) {
    return met ? "met" : "missed";
  }

  public String describe(Metric metric) {
    return switch (kind) {
      case NONE -> "";
      case RATIO_AT_MOST -> "at most " + Units.number(bound) + "x";
      case RATIO_AT_LEAST -> "at least " + Units.number(bound) + "x";
      case FIGURE_AT_MOST -> "at most " + metric.format(bound);
      case EXCESS_AT_MOST -> "at most " + metric.format(bound) + " more";
      case ON_RINGS_AT_LEAST -> "at least " + Units.percent(bound) + " on rings";
    };
  }
}
