package io.ringway.benchmarks.suite.pair;

/** Where a round's payload travelled. */
public enum Route {
  RINGS("rings"),
  /** Connections that begin on the kernel while they are measured, and leave it in good time. */
  KERNEL_THEN_RINGS("kernel then rings"),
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

  /** As {@link #of(double)}, where connections may use the kernel for {@code openingShare}. */
  static Route afterOpening(double kernelShare, double openingShare) {
    return kernelShare <= openingShare ? KERNEL_THEN_RINGS : of(kernelShare);
  }

  public boolean admits(Route seen) {
    return this == UNKNOWN || this == seen;
  }
}
