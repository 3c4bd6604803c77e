package io.ringway.benchmarks.suite.pair;

/** Where a round's payload travelled. */
public enum Route {
  RINGS("rings"),
  KERNEL("kernel"),
  MIXED("rings and kernel"),
  UNKNOWN("-");

  private static final double MOST_KERNEL_SHARE_ON_RINGS = 0.01;

  /** Under 1, since the witness discounts eight bytes of every write. */
  private static final double LEAST_KERNEL_SHARE_ON_KERNEL = 0.75;

  public final String label;

  Route(String label) {
    this.label = label;
  }

  public static Route of(double kernelShare) {
    if (!Double.isFinite(kernelShare)) {
      return UNKNOWN;
    }
    if (kernelShare <= MOST_KERNEL_SHARE_ON_RINGS) {
      return RINGS;
    }
    return kernelShare >= LEAST_KERNEL_SHARE_ON_KERNEL ? KERNEL : MIXED;
  }

  public boolean admits(Route seen) {
    return this == UNKNOWN || this == seen;
  }
}
