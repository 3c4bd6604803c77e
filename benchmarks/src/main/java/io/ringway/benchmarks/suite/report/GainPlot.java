package io.ringway.benchmarks.suite.report;

import io.ringway.benchmarks.suite.row.Units;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Draws how many times as fast as the JDK each workload runs, as bars on a logarithmic axis. */
public final class GainPlot {
  private static final int WIDTH = 900;
  private static final int LEFT = 380;
  private static final int RIGHT = 840;
  private static final int TOP = 46;
  private static final int ROW = 22;

  private final double lowestPower;
  private final double highestPower;

  private GainPlot(Map<String, Double> gains) {
    // The margin leaves room for the figure beside a loss.
    lowestPower = Math.min(0, Math.log10(Collections.min(gains.values()))) - 0.4;
    highestPower = Math.max(1, Math.log10(Collections.max(gains.values())));
  }

  /** A gain below 1 is a loss. There must be at least one workload. */
  public static String draw(Map<String, Double> gains) {
    GainPlot plot = new GainPlot(gains);
    int bottom = TOP + ROW * gains.size();
    Svg svg =
        new Svg(WIDTH, bottom + 34, 16, "Speed with Ringway, as a multiple of the plain JDK's");
    for (int power = (int) Math.ceil(plot.lowestPower); power <= plot.highestPower; power++) {
      double gain = Math.pow(10, power);
      svg.add("<path d='M%.1f %dV%d' stroke='#cccccc'/>", plot.x(gain), TOP, bottom);
      svg.add(
          "<text x='%.1f' y='%d' text-anchor='middle'>%sx</text>",
          plot.x(gain), bottom + 20, Units.number(gain));
    }
    List<Map.Entry<String, Double>> ordered =
        gains.entrySet().stream()
            .sorted(Map.Entry.<String, Double>comparingByValue().reversed())
            .toList();
    for (int i = 0; i < ordered.size(); i++) {
      plot.bar(svg, TOP + ROW * i, ordered.get(i).getKey(), ordered.get(i).getValue());
    }
    return svg.finish();
  }

  private void bar(Svg svg, int y, String workload, double gain) {
    boolean loss = gain < 1;
    svg.add("<text x='%d' y='%d' text-anchor='end'>%s</text>", LEFT, y + 15, Svg.escape(workload));
    svg.add(
        "<path d='M%.1f %dH%.1f' stroke='%s' stroke-width='14'/>",
        x(1), y + ROW / 2, x(gain), loss ? "#d55e00" : "#0072b2");
    svg.add(
        "<text x='%.1f' y='%d' text-anchor='%s'>%sx</text>",
        x(gain) + (loss ? -6 : 6), y + 15, loss ? "end" : "start", Units.number(gain));
  }

  private double x(double gain) {
    return LEFT + (RIGHT - LEFT) * (Math.log10(gain) - lowestPower) / (highestPower - lowestPower);
  }
}
