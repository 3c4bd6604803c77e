package io.ringway.reader.output;

import io.ringway.internal.stats.CounterInfo;
import io.ringway.internal.stats.Text;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** Writes figures: in human units for a terminal, and plain for a pipe. */
public record Numbers(boolean human) {
  private static final String PREFIXES = "kMGTPE";
  private static final double SMALLEST_WITH_PREFIX = 10_000;

  public static String clock(Instant time) {
    return DateTimeFormatter.ofPattern("HH:mm:ss", Locale.ROOT)
        .format(time.atZone(ZoneId.systemDefault()));
  }

  /** One decimal place, or two digits of a smaller number: a rare event must not read as none. */
  public static String decimal(double value) {
    if (Math.abs(value) < 1) {
      return BigDecimal.valueOf(value)
          .round(new MathContext(2))
          .stripTrailingZeros()
          .toPlainString();
    }
    return String.format(Locale.ROOT, "%.1f", value);
  }

  public static String bytesPerSecond(double rate) {
    return Text.bytes(rate) + "/s";
  }

  /** "9999" or "12.3k". */
  public static String count(long count) {
    return (double) count < SMALLEST_WITH_PREFIX
        ? Long.toString(count)
        : withPrefix((double) count);
  }

  public String total(CounterInfo counter, long value) {
    return isScaled(counter, (double) value)
        ? scaled(counter, (double) value)
        : Long.toString(value);
  }

  public String rate(CounterInfo counter, double value) {
    return isScaled(counter, value) ? scaled(counter, value) : decimal(value);
  }

  private boolean isScaled(CounterInfo counter, double value) {
    return human && (counter.unit().equals("bytes") || value >= SMALLEST_WITH_PREFIX);
  }

  private static String scaled(CounterInfo counter, double value) {
    return counter.unit().equals("bytes") ? Text.bytes(value) : withPrefix(value);
  }

  private static String withPrefix(double value) {
    int prefix = 0;
    double scaled = value / 1000;
    for (; scaled >= 1000 && prefix < PREFIXES.length() - 1; prefix++) {
      scaled /= 1000;
    }
    return decimal(scaled) + PREFIXES.charAt(prefix);
  }
}
