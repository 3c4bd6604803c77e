package io.ringway.internal.device.shm.datagram;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class IntakeTest {
  @Test
  void aRevokedRingStillDelivers() {
    assertThat(Intake.OPEN.delivers()).isTrue();
    assertThat(Intake.OPEN.onRevoke()).isEqualTo(Intake.REVOKED);
    assertThat(Intake.REVOKED.delivers()).isTrue();
  }

  @ParameterizedTest
  @EnumSource
  void garbageEndsDeliveryForGood(Intake intake) {
    assertThat(intake.onGarbage().delivers()).isFalse();
    assertThat(intake.onGarbage().onRevoke().onStop().isBroken()).isTrue();
    assertThat(intake.onGarbage().isStopped()).isEqualTo(intake.isStopped());
  }

  @ParameterizedTest
  @EnumSource
  void aStopEndsDeliveryForGood(Intake intake) {
    assertThat(intake.onStop().delivers()).isFalse();
    assertThat(intake.onStop().onRevoke().onGarbage().isStopped()).isTrue();
    assertThat(intake.onStop().isBroken()).isEqualTo(intake.isBroken());
  }
}
