package io.ringway.reader.report;

import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.CounterInfo;
import io.ringway.internal.stats.Sum;
import io.ringway.internal.stats.Text;
import io.ringway.internal.stats.runlog.RunLog.Interval;
import io.ringway.internal.stats.runlog.RunLog.Sizes;
import io.ringway.reader.output.Numbers;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.HdrHistogram.HistogramIterationValue;

/** Inline SVG of a run's traffic. Positions are fractions of the plot, from 0 to 1. */
final class Chart {
  private static final List<String> DIRECTIONS = List.of("rx", "tx");
  private static final int WIDTH = 800;
  private static final int HEIGHT = 200;
  private static final int LEFT = 76;
  private static final int RIGHT = WIDTH - 36;
  private static final int TOP = 34;
  private static final int BOTTOM = HEIGHT - 24;
  private static final int GRID_STEPS = 4;
  private static final int MAX_SIZE_LABELS = 12;

  private final StringBuilder svg = new StringBuilder();
  private final double ceiling;

  /** Draws the title and a grid from zero up to a round figure. */
  private Chart(String title, String unit, double highest) {
    ceiling = roundUp(highest, unit.equals("bytes") ? 2 : 10);
    add("<svg viewBox=\"0 0 %d %d\" role=\"img\"><title>%s</title>", WIDTH, HEIGHT, title);
    add("<text y=\"14\" font-weight=\"bold\">%s</text>", title);
    CounterInfo counter = ReportSection.unit(unit);
    for (int step = 0; step <= GRID_STEPS; step++) {
      double value = ceiling * step / GRID_STEPS;
      String label = new Numbers(true).rate(counter, value).replaceFirst("\\.0(?!\\d)", "");
      add("<line x1=\"%d\" x2=\"%d\" y1=\"%.1f\" y2=\"%3$.1f\"/>", LEFT, RIGHT, y(value));
      add("<text x=\"%d\" y=\"%.1f\" text-anchor=\"end\">%s</text>", LEFT - 6, y(value) + 4, label);
    }
  }

  /** The rates of {@code rx_<what>} and {@code tx_<what>} as steps; nothing if both are zero. */
  static String rates(List<Interval> timeline, String title, String what) {
    double highest =
        timeline.stream()
            .mapToDouble(each -> Math.max(each.rate("rx_" + what), each.rate("tx_" + what)))
            .max()
            .orElse(0);
    if (highest <= 0) {
      return "";
    }
    Interval last = timeline.get(timeline.size() - 1);
    Chart chart = new Chart(title, what, highest);
    List<String> directions =
        DIRECTIONS.stream().filter(each -> last.changes().containsKey(each + "_" + what)).toList();
    for (String direction : directions) {
      chart.add("<path class=\"%s\" d=\"", direction);
      chart.steps(timeline, each -> each.rate(direction + "_" + what));
      chart.add("\"/>");
    }
    chart.timeAxis(timeline);
    return chart.finish(directions);
  }

  /** Accelerated bytes with the kernel's stacked on them; nothing if the log cannot tell. */
  static String paths(List<Interval> timeline) {
    ToDoubleFunction<Interval> all =
        each -> each.rate(Sum.RX_BYTES.key()) + each.rate(Sum.TX_BYTES.key());
    String received = Counter.RX_ACCELERATED_BYTES.key();
    String sent = Counter.TX_ACCELERATED_BYTES.key();
    // A reading takes the sums first, so on a busy socket the parts may be a little ahead.
    ToDoubleFunction<Interval> accelerated =
        each -> Math.min(all.applyAsDouble(each), each.rate(received) + each.rate(sent));
    double highest = timeline.stream().mapToDouble(all).max().orElse(0);
    if (highest <= 0 || timeline.stream().noneMatch(each -> each.changes().containsKey(sent))) {
      return "";
    }
    Chart chart = new Chart("Bytes per second, by path", "bytes", highest);
    // The second area covers the first, which leaves the kernel's part showing above it.
    chart.area("kernel", timeline, all);
    chart.area("accelerated", timeline, accelerated);
    chart.timeAxis(timeline);
    chart.legend("accelerated", "accelerated", 165);
    chart.legend("kernel", "kernel", 58);
    return chart.finish(List.of());
  }

  /** A pair of bars for each power of two, from the smallest message to the largest. */
  static String sizes(List<Sizes> directions) {
    long[][] counts = {byPowerOfTwo(directions, "rx"), byPowerOfTwo(directions, "tx")};
    int[] used =
        IntStream.range(0, Long.SIZE).filter(i -> counts[0][i] > 0 || counts[1][i] > 0).toArray();
    if (used.length == 0) {
      return "";
    }
    long highest =
        IntStream.of(used).mapToLong(i -> Math.max(counts[0][i], counts[1][i])).max().orElse(0);
    Chart chart = new Chart("Messages by size", "packets", (double) highest);
    int first = Math.max(0, used[0] - 1);
    int groups = Math.min(Long.SIZE - 1, used[used.length - 1] + 2) - first;
    for (int group = 0; group < groups; group++) {
      int power = first + group;
      for (int side = 0; side < counts.length; side++) {
        double from = (group + 0.1 + 0.4 * side) / groups;
        chart.bar(DIRECTIONS.get(side), from, from + 0.4 / groups, counts[side][power]);
      }
      if (group % (groups / MAX_SIZE_LABELS + 1) == 0) {
        long smallest = (1L << power) >> 1;
        chart.label((double) group / groups, Text.bytes((double) smallest).replace(".0", ""));
      }
    }
    return chart.finish(DIRECTIONS);
  }

  /** Index 0 counts empty messages, and index n those from 2^(n-1) up to 2^n. */
  private static long[] byPowerOfTwo(List<Sizes> directions, String direction) {
    long[] counts = new long[Long.SIZE + 1];
    for (Sizes sizes : directions) {
      if (sizes.direction().equals(direction)) {
        for (HistogramIterationValue value : sizes.histogram().recordedValues()) {
          counts[Long.SIZE - Long.numberOfLeadingZeros(value.getValueIteratedTo())] +=
              value.getCountAtValueIteratedTo();
        }
      }
    }
    return counts;
  }

  /** The least figure at or above the value that gives a round step between grid lines. */
  private static double roundUp(double value, int base) {
    double step = value / GRID_STEPS;
    double power = Math.pow(base, Math.floor(Math.log(step) / Math.log(base)));
    return Math.ceil(step / power) * power * GRID_STEPS;
  }

  private void area(String style, List<Interval> timeline, ToDoubleFunction<Interval> rate) {
    add("<path class=\"area %s\" d=\"", style);
    steps(timeline, rate);
    add("V%dZ\"/>", BOTTOM);
  }

  /** The points of a path that is level within each interval. */
  private void steps(List<Interval> timeline, ToDoubleFunction<Interval> rate) {
    add("M%d %d", LEFT, BOTTOM);
    for (Interval interval : timeline) {
      add("V%.1fH%.1f", y(rate.applyAsDouble(interval)), x(endOf(interval) / runMillis(timeline)));
    }
  }

  private void timeAxis(List<Interval> timeline) {
    TimeAxis.ticks(runMillis(timeline)).forEach(tick -> label(tick.position(), tick.label()));
  }

  private static double runMillis(List<Interval> timeline) {
    return Math.max(1, endOf(timeline.get(timeline.size() - 1)));
  }

  private static double endOf(Interval interval) {
    return (double) interval.startMillis() + (double) interval.millis();
  }

  private void legend(String style, String word, int fromRight) {
    add("<text x=\"%d\" y=\"14\" class=\"%s\">■ %s</text>", RIGHT - fromRight, style, word);
  }

  /** A count that is not zero is at least one pixel high. */
  private void bar(String direction, double from, double to, long count) {
    if (count > 0) {
      double height = Math.max(1, BOTTOM - y((double) count));
      add(
          "<rect class=\"%s\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\">",
          direction, x(from), BOTTOM - height, x(to) - x(from), height);
      add("<title>%d</title></rect>", count);
    }
  }

  private void label(double at, String text) {
    add("<line x1=\"%.1f\" x2=\"%1$.1f\" y1=\"%d\" y2=\"%d\"/>", x(at), TOP, BOTTOM + 4);
    add("<text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">%s</text>", x(at), HEIGHT - 6, text);
  }

  private static double x(double fraction) {
    return LEFT + fraction * (RIGHT - LEFT);
  }

  private double y(double value) {
    return BOTTOM - value / ceiling * (BOTTOM - TOP);
  }

  /** No text from the file comes here, only figures and this class's own words. */
  @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
  private void add(String format, Object... values) {
    svg.append(String.format(Locale.ROOT, format, values));
  }

  private String finish(List<String> directions) {
    if (directions.equals(DIRECTIONS)) {
      legend("rx", "received", 130);
      legend("tx", "sent", 45);
    }
    return svg + "</svg>\n";
  }
}
