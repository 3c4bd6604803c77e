package io.ringway.benchmarks.suite.row;

import java.math.BigDecimal;
import java.math.MathContext;

/** Figures for people: three significant digits and a unit. */
public final class Units {
  /** Digits further down are noise. */
  private static final double SMALLEST_SHOWN = 0.001;

  private Units() {}

  public static String time(double nanos) {
    return scaled(nanos, 1000, " ns", " us", " ms", " s");
  }

  public static String perSecond(double count) {
    return scaled(count, 1000, "/s", " k/s", " M/s");
  }

  static String count(double count) {
    return scaled(count, 1000, "", " k", " M");
  }

  public static String bandwidth(double bytesPerSecond) {
    return scaled(bytesPerSecond, 1000, " B/s", " kB/s", " MB/s", " GB/s");
  }

  public static String size(double bytes) {
    return scaled(bytes, 1024, " B", " KiB", " MiB", " GiB");
  }

  static String percent(double share) {
    return number(100 * share) + "%";
  }

  public static String number(double value) {
    if (value > 0 && value < SMALLEST_SHOWN) {
      return "under " + number(SMALLEST_SHOWN);
    }
    return Double.isFinite(value) ? rounded(value).stripTrailingZeros().toPlainString() : "-";
  }

  private static String scaled(double value, int step, String... units) {
    if (!Double.isFinite(value)) {
      return "-";
    }
    int unit = 0;
    while (unit < units.length - 1 && Math.abs(rounded(value).doubleValue()) >= step) {
      value /= step;
      unit++;
    }
    return number(value) + units[unit];
  }

  private static BigDecimal rounded(double value) {
    return BigDecimal.valueOf(value).round(new MathContext(3));
  }
}
