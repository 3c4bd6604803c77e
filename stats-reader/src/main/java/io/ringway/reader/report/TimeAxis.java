package io.ringway.reader.report;

import java.math.BigDecimal;
import java.util.List;
import java.util.stream.IntStream;

/** The ticks of a run's time axis, at figures that are round on a clock. */
final class TimeAxis {
  /** The position is a fraction of the run, from 0 to 1. */
  record Tick(double position, String label) {}

  private record Unit(String name, long millis, List<Double> steps) {}

  private static final int MOST_STEPS = 8;
  private static final List<Unit> UNITS =
      List.of(
          new Unit("ms", 1, List.of(1.0, 2.0, 5.0, 10.0, 20.0, 50.0)),
          new Unit("s", 1000, List.of(0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 15.0, 30.0)),
          new Unit("min", 60_000, List.of(1.0, 2.0, 5.0, 10.0, 15.0, 30.0)),
          new Unit("h", 3_600_000, List.of(1.0, 2.0, 3.0, 6.0, 12.0)),
          new Unit("d", 86_400_000, List.of(1.0, 2.0, 5.0, 10.0, 20.0, 50.0, 100.0, 200.0, 500.0)));

  private TimeAxis() {}

  /** From the start of a run of this length. Only a damaged log is too long to have any. */
  static List<Tick> ticks(double runMillis) {
    for (Unit unit : UNITS) {
      for (double step : unit.steps()) {
        double steps = runMillis / (double) Math.round(step * (double) unit.millis());
        if (steps <= MOST_STEPS) {
          return IntStream.rangeClosed(0, (int) steps)
              .mapToObj(index -> new Tick(index / steps, label(index, step, unit)))
              .toList();
        }
      }
    }
    return List.of();
  }

  private static String label(int index, double step, Unit unit) {
    BigDecimal time = BigDecimal.valueOf(step).multiply(BigDecimal.valueOf(index));
    return index == 0 ? "0" : time.stripTrailingZeros().toPlainString() + " " + unit.name();
  }
}
