package io.ringway.benchmarks.suite.report;

import io.ringway.benchmarks.suite.row.Units;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.HdrHistogram.Histogram;

/** Draws round-trip time against percentile as SVG, with both axes logarithmic. */
public final class PercentilePlot {
  private static final int WIDTH = 960;
  private static final int HEIGHT = 480;
  private static final int LEFT = 70;
  private static final int RIGHT = 670;
  private static final int TOP = 50;
  private static final int BOTTOM = 425;
  private static final List<String> PERCENTILES = List.of("50", "90", "99", "99.9", "99.99");
  private static final double FEWEST_NINES = nines(50);
  private static final double MOST_NINES = nines(99.99);
  private static final int POINTS = 120;
  private static final List<String> COLOURS =
      List.of(
          "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#7f7f7f",
          "#6a3d9a");

  private final Svg svg;
  private final int lowestPower;
  private final int highestPower;

  private PercentilePlot(String title, Collection<Histogram> curves) {
    svg = new Svg(WIDTH, HEIGHT, LEFT, title);
    long lowest =
        curves.stream().mapToLong(curve -> valueAt(curve, FEWEST_NINES)).min().orElseThrow();
    long highest =
        curves.stream().mapToLong(curve -> valueAt(curve, MOST_NINES)).max().orElseThrow();
    lowestPower = (int) Math.log10((double) lowest);
    highestPower = (int) Math.log10((double) highest) + 1;
  }

  public static String draw(String title, Map<String, Histogram> curves) {
    PercentilePlot plot = new PercentilePlot(title, curves.values());
    plot.grid();
    // The legend runs from slowest to fastest, as the curves do at the left edge.
    List<Map.Entry<String, Histogram>> ordered = new ArrayList<>(curves.entrySet());
    ordered.sort(Comparator.comparingLong(curve -> -valueAt(curve.getValue(), FEWEST_NINES)));
    for (int i = 0; i < ordered.size(); i++) {
      plot.curve(i, ordered.get(i).getKey(), ordered.get(i).getValue());
    }
    return plot.svg.finish();
  }

  private void grid() {
    for (int power = lowestPower; power <= highestPower; power++) {
      double nanos = Math.pow(10, power);
      svg.add("<path d='M%d %.1fH%d' stroke='#dddddd'/>", LEFT, y(nanos), RIGHT);
      svg.add(
          "<text x='%d' y='%.1f' text-anchor='end'>%s</text>",
          LEFT - 8, y(nanos) + 4, Units.time(nanos));
    }
    for (String percentile : PERCENTILES) {
      double x = x(nines(Double.parseDouble(percentile)));
      svg.add("<path d='M%.1f %dV%d' stroke='#dddddd'/>", x, TOP, BOTTOM);
      svg.add("<text x='%.1f' y='%d' text-anchor='middle'>%s%%</text>", x, BOTTOM + 20, percentile);
    }
    svg.add(
        "<text x='%d' y='%d' text-anchor='middle'>percentile</text>",
        (LEFT + RIGHT) / 2, BOTTOM + 42);
  }

  private void curve(int index, String name, Histogram latency) {
    String stroke =
        "fill='none' stroke='"
            + COLOURS.get(index % COLOURS.size())
            + "' "
            + (name.startsWith("Ringway")
                ? "stroke-width='2.5'"
                : "stroke-width='1.5' stroke-dasharray='6 3'");
    StringBuilder points = new StringBuilder();
    for (int i = 0; i <= POINTS; i++) {
      double nines = FEWEST_NINES + (MOST_NINES - FEWEST_NINES) * i / POINTS;
      points.append(
          String.format(Locale.ROOT, "%.1f,%.1f ", x(nines), y((double) valueAt(latency, nines))));
    }
    svg.add("<polyline %s points='%s'/>", stroke, points.toString().strip());
    int y = TOP + 8 + 22 * index;
    svg.add("<path %s d='M%d %dh26'/>", stroke, RIGHT + 16, y);
    svg.add("<text x='%d' y='%d'>%s</text>", RIGHT + 48, y + 4, Svg.escape(name));
  }

  private static double nines(double percentile) {
    return -Math.log10(1 - percentile / 100);
  }

  private static long valueAt(Histogram latency, double nines) {
    return Math.max(1, latency.getValueAtPercentile(100 * (1 - Math.pow(10, -nines))));
  }

  private static double x(double nines) {
    return LEFT + (RIGHT - LEFT) * (nines - FEWEST_NINES) / (MOST_NINES - FEWEST_NINES);
  }

  private double y(double nanos) {
    return BOTTOM
        - (BOTTOM - TOP) * (Math.log10(nanos) - lowestPower) / (highestPower - lowestPower);
  }
}
