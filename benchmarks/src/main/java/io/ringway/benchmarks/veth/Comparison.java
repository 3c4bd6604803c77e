package io.ringway.benchmarks.veth;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * One figure, for the kernel and for Ringway. A host's speed drifts by more than the two differ, so
 * each ratio is of two turns taken back to back.
 */
final class Comparison {
  interface Turn {
    double take() throws IOException;
  }

  private final List<Double> kernel = new ArrayList<>();
  private final List<Double> ringway = new ArrayList<>();
  private final List<Double> ratios = new ArrayList<>();

  /** Each goes first in every other pair. */
  void takeTurns(int pairs, Turn kernelTurn, Turn ringwayTurn) throws IOException {
    for (int i = 0; i < pairs; i++) {
      int pair = ratios.size();
      if (pair % 2 == 0) {
        kernel.add(kernelTurn.take());
        ringway.add(ringwayTurn.take());
      } else {
        ringway.add(ringwayTurn.take());
        kernel.add(kernelTurn.take());
      }
      ratios.add(ringway.get(pair) / kernel.get(pair));
    }
  }

  double kernel() {
    return quartile(kernel, 2);
  }

  double ringway() {
    return quartile(ringway, 2);
  }

  double ratio() {
    return quartile(ratios, 2);
  }

  double lowerQuartile() {
    return quartile(ratios, 1);
  }

  double upperQuartile() {
    return quartile(ratios, 3);
  }

  private static double quartile(List<Double> figures, int quarters) {
    return figures.stream().sorted().toList().get(figures.size() * quarters / 4);
  }
}
