package io.ringway.internal.config;

import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;

/** Reads and writes amounts with units: sizes in bytes, and durations in nanoseconds. */
final class Units {
  static final int KIB = 1 << 10;
  static final int MIB = 1 << 20;

  private static final int LONGEST_AMOUNT = 40;
  private static final List<String> SIZE_UNITS = List.of("", "k", "m", "g", "t");
  private static final List<String> TIME_UNITS = List.of("ns", "us", "ms", "s");

  private Units() {}

  static long parseSize(String text) {
    String unit = unitOf(text);
    if (unit.length() == 3 && unit.endsWith("ib")) {
      unit = unit.substring(0, 1);
    } else if (unit.endsWith("b")) {
      unit = unit.substring(0, unit.length() - 1);
    }
    return scale(text, 1024, SIZE_UNITS.indexOf(unit));
  }

  static long parseNanos(String text) {
    // The micro sign and the Greek letter look alike, and keyboards give either.
    String unit = unitOf(text).replace('\u00b5', 'u').replace('\u03bc', 'u');
    return text.equals("0") ? 0 : scale(text, 1000, TIME_UNITS.indexOf(unit));
  }

  static String formatSize(long bytes) {
    return format(bytes, 1024, SIZE_UNITS);
  }

  static String formatNanos(long nanos) {
    return format(nanos, 1000, TIME_UNITS);
  }

  private static String unitOf(String text) {
    return text.substring(numberLength(text)).strip().toLowerCase(Locale.ROOT);
  }

  private static int numberLength(String text) {
    int length = 0;
    while (length < text.length() && "0123456789._".indexOf(text.charAt(length)) >= 0) {
      length++;
    }
    return length;
  }

  private static long scale(String text, int step, int power) {
    String number = text.substring(0, numberLength(text)).replace("_", "");
    // Without a unit, 16.000 could be sixteen or sixteen thousand.
    if (power < 0 || text.length() > LONGEST_AMOUNT || (power == 0 && number.contains("."))) {
      throw new IllegalArgumentException(text + " is not an amount with a known unit");
    }
    long factor = (long) Math.pow(step, power);
    try {
      return number.contains(".")
          ? new BigDecimal(number)
              .multiply(BigDecimal.valueOf(factor))
              .toBigInteger()
              .longValueExact()
          : Math.multiplyExact(Long.parseLong(number), factor);
    } catch (ArithmeticException e) {
      throw new IllegalArgumentException(text + " is too large", e);
    }
  }

  private static String format(long amount, int step, List<String> units) {
    if (amount == 0) {
      return "0";
    }
    int power = 0;
    while (amount % step == 0 && power < units.size() - 1) {
      amount /= step;
      power++;
    }
    return amount + units.get(power);
  }
}
