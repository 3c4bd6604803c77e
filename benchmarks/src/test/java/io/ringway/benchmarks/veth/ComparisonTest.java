package io.ringway.benchmarks.veth;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import org.junit.jupiter.api.Test;

class ComparisonTest {
  private final Comparison comparison = new Comparison();

  @Test
  void equalsComeOutEqualOnAHostThatSlowsDownBetweenTwoTurns() throws IOException {
    Iterator<Double> host = List.of(1.0, 1.0, 1.0, 1.0, 1.0, 2.0, 2.0, 2.0, 2.0, 2.0).iterator();

    comparison.takeTurns(5, host::next, host::next);

    assertThat(comparison.ringway() / comparison.kernel()).isEqualTo(2);
    assertThat(comparison.ratio()).isEqualTo(1);
  }

  @Test
  void neitherAlwaysGoesFirstEvenWithOnePairARound() throws IOException {
    StringBuilder order = new StringBuilder();

    for (int round = 0; round < 4; round++) {
      comparison.takeTurns(1, () -> order.append('k').length(), () -> order.append('r').length());
    }

    assertThat(order).hasToString("krrkkrrk");
  }

  @Test
  void theRatioIsRingwaysFigureOverTheKernels() throws IOException {
    Iterator<Double> ringway = List.of(9.0, 5.0, 7.0, 6.0, 8.0).iterator();

    comparison.takeTurns(5, () -> 10, ringway::next);

    assertThat(comparison.lowerQuartile()).isEqualTo(0.6);
    assertThat(comparison.ratio()).isEqualTo(0.7);
    assertThat(comparison.upperQuartile()).isEqualTo(0.8);
  }
}
