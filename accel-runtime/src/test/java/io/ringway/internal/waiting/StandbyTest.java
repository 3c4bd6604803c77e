package io.ringway.internal.waiting;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class StandbyTest {
  private final Standby standby = Standby.afterASpin();

  @Test
  void sixteenPollsAreASpin() {
    poll(15);
    assertThat(standby.isDue()).isFalse();
    poll(1);
    assertThat(standby.isDue()).isTrue();
  }

  @Test
  void aLongSpinEarnsOnlyOneStandby() {
    poll(1000);
    assertThat(standby.decide()).isTrue();
    assertThat(standby.decide()).isFalse();
  }

  @Test
  void occasionalPollsDoNotAddUpAcrossLooks() {
    for (int look = 0; look < 3; look++) {
      poll(15);
      assertThat(standby.decide()).isFalse();
    }
  }

  @Test
  void aProgramThatGoesToSleepIsNotCountedOn() {
    poll(16);
    standby.restart();
    assertThat(standby.decide()).isFalse();
  }

  @Test
  void onePollBetweenLooksMayBeEnough() {
    Standby lenient = Standby.afterAnyPoll();
    lenient.onPoll();
    assertThat(lenient.decide()).isTrue();
    assertThat(lenient.decide()).isFalse();
  }

  private void poll(int times) {
    for (int i = 0; i < times; i++) {
      standby.onPoll();
    }
  }
}
