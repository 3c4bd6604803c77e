package io.ringway.internal.waiting;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.internal.waiting.Wait.Outcome;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every timed read, receive and select waits through a spinner. Here its clock is the test's. */
class SpinnerTest {
  private static final long MICRO = 1_000;
  private static final long POLL_NANOS = 10;

  /** The polls that come before the first reading of the clock, and between two. */
  private static final long UNCLOCKED_NANOS = 200 * POLL_NANOS;

  private long now;
  private long slept;
  private long overAt = Long.MAX_VALUE;
  private long longestSleep = Long.MAX_VALUE;

  private final Wait wait =
      new Wait() {
        @Override
        public boolean poll() {
          now += POLL_NANOS;
          return now >= overAt;
        }

        @Override
        public void sleep(long nanos) {
          long length = Math.min(Math.min(nanos, longestSleep), overAt - now);
          slept += length;
          now += length;
        }
      };

  @ParameterizedTest
  @CsvSource({"0, 1000", "50, 1000", "999, 1000", "1000, 1000", "2000, 1000", "2000, 10000"})
  void spinAndSleepShareOneTimeout(long spinMicros, long timeoutMicros) throws IOException {
    assertThat(await(spinMicros, timeoutMicros * MICRO)).isEqualTo(Outcome.TIMED_OUT);
    assertThat(now).isBetween(timeoutMicros * MICRO, timeoutMicros * MICRO + UNCLOCKED_NANOS);
  }

  @Test
  void earlyWakeUpsNeitherShortenNorLengthenTheWait() throws IOException {
    longestSleep = 300 * MICRO;
    assertThat(await(50, 1000 * MICRO)).isEqualTo(Outcome.TIMED_OUT);
    assertThat(now).isBetween(1000 * MICRO, 1000 * MICRO + UNCLOCKED_NANOS);
  }

  @Test
  void aWaitThatOutlastsTheSpinSleepsForTheRest() throws IOException {
    overAt = 5000 * MICRO;
    assertThat(await(50, Wait.FOREVER)).isEqualTo(Outcome.SLEPT);
    assertThat(slept).isGreaterThanOrEqualTo(4950 * MICRO - UNCLOCKED_NANOS);
  }

  @Test
  void aSelectorIsAskedForLessThanAMillisecondMore() {
    assertThat(Wait.selectorMillis(1)).isOne();
    assertThat(Wait.selectorMillis(1000 * MICRO)).isOne();
    assertThat(Wait.selectorMillis(1000 * MICRO + 1)).isEqualTo(2);
    assertThat(Wait.selectorMillis(Wait.FOREVER)).isZero();
  }

  private Outcome await(long spinMicros, long timeoutNanos) throws IOException {
    return new Spinner(spinMicros * MICRO, () -> now).await(wait, true, timeoutNanos);
  }
}
