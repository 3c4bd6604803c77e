package io.ringway.reader.output;

import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;

/** The latest values of a rate, drawn from zero to the highest of them. */
public final class Sparkline {
  private static final String BARS = "▁▂▃▄▅▆▇█";
  public static final int LENGTH = 24;

  private final Deque<Double> values = new ArrayDeque<>();

  /** Adds a value and draws the line. Only zero gets the lowest bar. */
  public String extend(double value) {
    values.addLast(Math.max(0, value));
    if (values.size() > LENGTH) {
      values.removeFirst();
    }
    double highest = Collections.max(values);
    StringBuilder line = new StringBuilder();
    for (double each : values) {
      line.append(
          BARS.charAt(each == 0 ? 0 : (int) Math.ceil(each / highest * (BARS.length() - 1))));
    }
    return line.append(" ".repeat(LENGTH - values.size())).toString();
  }
}
