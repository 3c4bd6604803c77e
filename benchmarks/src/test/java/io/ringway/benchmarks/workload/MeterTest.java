package io.ringway.benchmarks.workload;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.TimeUnit;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Test;

class MeterTest {
  @Test
  void stallCountsAgainstEveryMessageThatWasDueDuringIt() throws Exception {
    int[] sent = {0};
    Load fiftyMessages = new Load(TimeUnit.MILLISECONDS.toNanos(50), 1000, false);

    Result result =
        Meter.roundTrips(
            fiftyMessages,
            128,
            () -> {
              if (sent[0]++ == 0) {
                Thread.sleep(100);
              }
            });

    assertThat(result.sent()).isEqualTo(50);
    assertThat(result.payloadBytes()).isEqualTo(50 * 128);
    // The last was due at 49 ms and cannot have left before 100 ms, however fast the machine.
    assertThat(result.latency().getMinValue()).isGreaterThan(TimeUnit.MILLISECONDS.toNanos(50));
  }

  @Test
  void everyStepIsCounted() throws Exception {
    long[] steps = {0};
    Load load = new Load(1_000_000, Load.FLAT_OUT, false);

    long counted =
        Meter.roundTrips(load, 1, () -> steps[0]++).sent() + Meter.writes(load, () -> steps[0]++);

    assertThat(counted).isPositive().isEqualTo(steps[0]);
  }

  @Test
  void resultSurvivesTheTripToTheParent() {
    Histogram latency = Result.newHistogram();
    latency.recordValue(210);
    latency.recordValue(7_000_000_000L);
    Result result = new Result(5, 4, 256, 2_000_000_000, 24, latency);

    Result decoded = Result.decode(result.encode());

    assertThat(decoded).isEqualTo(result);
    assertThat(decoded.messagesPerSecond()).isEqualTo(2);
    assertThat(decoded.bytesPerSecond()).isEqualTo(128);
  }
}
