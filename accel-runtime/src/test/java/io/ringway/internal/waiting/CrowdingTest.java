package io.ringway.internal.waiting;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class CrowdingTest {
  private static final long MILLI = 1_000_000;
  private static final long SLICE = 3 * MILLI;

  private final Crowding crowding = new Crowding();
  private long now;

  private void loseSlice() {
    now += SLICE;
    crowding.onSliceLost(SLICE, now);
  }

  private int slicesUntilRest() {
    int slices = 0;
    for (; crowding.allowsYield(now); slices++) {
      loseSlice();
    }
    return slices;
  }

  private long millisOfRest() {
    long millis = 0;
    for (; !crowding.allowsYield(now); millis++) {
      now += MILLI;
    }
    return millis;
  }

  @Test
  void lossesThatSpinsPayForNeverStopYields() {
    for (int slice = 0; slice < 1000; slice++) {
      loseSlice();
      assertThat(crowding.allowsYield(now)).isTrue();
      for (int spin = 0; spin < 100; spin++) {
        crowding.onSpinSucceeded();
      }
    }
  }

  @Test
  void restsGrowWhileTheCoresStayBusyAndStartAfreshLater() {
    assertThat(slicesUntilRest()).isEqualTo(17);
    List<Long> rests = new ArrayList<>();
    for (int i = 0; i < 6; i++) {
      rests.add(millisOfRest());
      assertThat(slicesUntilRest()).isEqualTo(9);
    }
    assertThat(rests).containsExactly(50L, 100L, 200L, 400L, 500L, 500L);

    now += 10_000 * MILLI;
    slicesUntilRest();
    assertThat(millisOfRest()).isEqualTo(50);
  }
}
