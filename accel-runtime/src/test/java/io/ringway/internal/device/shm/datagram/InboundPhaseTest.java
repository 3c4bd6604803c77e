package io.ringway.internal.device.shm.datagram;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class InboundPhaseTest {
  @Test
  void aRingOutlastsItsSenderUntilItIsEmpty() {
    assertThat(InboundPhase.SERVING.next(Intake.OPEN, false, true, 0))
        .isEqualTo(InboundPhase.SERVING);
    assertThat(InboundPhase.SERVING.next(Intake.OPEN, true, false, 0))
        .isEqualTo(InboundPhase.SERVING);
    assertThat(InboundPhase.SERVING.next(Intake.OPEN, true, true, 0))
        .isEqualTo(InboundPhase.WITHDRAWN);
  }

  @Test
  void aWithdrawnRingWaitsForItsStop() {
    assertThat(InboundPhase.WITHDRAWN.next(Intake.REVOKED, true, true, 0))
        .isEqualTo(InboundPhase.WITHDRAWN);
    assertThat(InboundPhase.WITHDRAWN.next(Intake.STOPPED, true, true, 0))
        .isEqualTo(InboundPhase.FINISHED);
  }

  @Test
  void aStoppedRingWaitsTenSecondsForItsSender() {
    assertThat(InboundPhase.SERVING.next(Intake.STOPPED, false, true, 9))
        .isEqualTo(InboundPhase.SERVING);
    assertThat(InboundPhase.SERVING.next(Intake.STOPPED, false, true, 10))
        .isEqualTo(InboundPhase.FINISHED);
  }

  @ParameterizedTest
  @EnumSource
  void aStoppedRingFinishesAsSoonAsItsSenderHasGone(InboundPhase phase) {
    assertThat(phase.next(Intake.STOPPED, true, false, 0)).isEqualTo(InboundPhase.FINISHED);
    assertThat(phase.next(Intake.BROKEN_AND_STOPPED, true, false, 0))
        .isEqualTo(InboundPhase.FINISHED);
  }
}
