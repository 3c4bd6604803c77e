package io.ringway.reader.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.internal.stats.runlog.RunLog.Interval;
import io.ringway.reader.report.TimeAxis.Tick;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChartTest {
  @ParameterizedTest
  @CsvSource({
    "1,0|1 ms",
    "730,0|0.1 s|0.2 s|0.3 s|0.4 s|0.5 s|0.6 s|0.7 s",
    "47300,0|10 s|20 s|30 s|40 s",
    "427000,0|1 min|2 min|3 min|4 min|5 min|6 min|7 min",
    "5000000,0|15 min|30 min|45 min|60 min|75 min",
    "93600000,0|6 h|12 h|18 h|24 h",
    "2000000000,0|5 d|10 d|15 d|20 d"
  })
  void ticksAreRoundOnAClock(long millis, String labels) {
    assertThat(TimeAxis.ticks((double) millis).stream().map(Tick::label))
        .containsExactly(labels.split("\\|"));
  }

  @Test
  void tickStandsAtItsTimeAndAnAbsurdRunHasNone() {
    assertThat(TimeAxis.ticks(50_000).get(1)).isEqualTo(new Tick(0.2, "10 s"));
    assertThat(TimeAxis.ticks(0x1p64)).isEmpty();
  }

  @Test
  void kernelBytesAreStackedOnTheAcceleratedOnes() {
    String svg = Chart.paths(List.of(second(0, 1024, 0), second(1, 2048, 1024)));

    // The plot spans 76 to 764 across, and 176 for nothing up to 34 for 4 KiB/s.
    assertThat(svg)
        .containsSubsequence(
            "\"area kernel\" d=\"M76 176V105.0H420.0V34.0H764.0V176Z\"",
            "\"area accelerated\" d=\"M76 176V176.0H420.0V105.0H764.0V176Z\"");
  }

  @Test
  void timelineThatCannotTellThePathsHasNoSuchChart() {
    assertThat(Chart.paths(List.of(new Interval(0, 1000, Map.of("rx_bytes", 5L))))).isEmpty();
    assertThat(Chart.paths(List.of(second(0, 0, 0)))).isEmpty();
    assertThat(Chart.paths(List.of())).isEmpty();
  }

  private static Interval second(int index, long eachWay, long acceleratedEachWay) {
    return new Interval(
        index * 1000L,
        1000,
        Map.of(
            "rx_bytes", eachWay,
            "tx_bytes", eachWay,
            "rx_accelerated_bytes", acceleratedEachWay,
            "tx_accelerated_bytes", acceleratedEachWay));
  }
}
