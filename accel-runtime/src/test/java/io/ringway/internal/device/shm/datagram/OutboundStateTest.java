package io.ringway.internal.device.shm.datagram;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class OutboundStateTest {
  @Test
  void aRingIsUnusedUntilItsReceiverOpensIt() {
    assertThat(OutboundState.UNUSED.onSend(DatagramLane.WAITING, true))
        .isEqualTo(OutboundState.UNUSED);
    assertThat(OutboundState.UNUSED.onReview(DatagramLane.OPEN, true, false))
        .isEqualTo(OutboundState.UNUSED);
    assertThat(OutboundState.UNUSED.onSend(DatagramLane.OPEN, true))
        .isEqualTo(OutboundState.IN_USE);
  }

  @ParameterizedTest
  @EnumSource
  void aRingLeavesOnlyOnceItIsEmpty(OutboundState state) {
    assertThat(state.onSend(DatagramLane.LEAVING, false)).isEqualTo(state);
    assertThat(state.onReview(DatagramLane.LEAVING, false, false)).isEqualTo(state);
    assertThat(state.onReview(DatagramLane.OPEN, false, true)).isEqualTo(state);
    assertThat(state.onSend(DatagramLane.LEAVING, true)).isEqualTo(OutboundState.CLOSED);
    assertThat(state.onReview(DatagramLane.LEAVING, true, false)).isEqualTo(OutboundState.CLOSED);
    assertThat(state.onReview(DatagramLane.OPEN, true, true)).isEqualTo(OutboundState.CLOSED);
  }

  @ParameterizedTest
  @EnumSource
  void aRevokedRingClosesAtOnce(OutboundState state) {
    assertThat(state.onSend(DatagramLane.ENDED, false)).isEqualTo(OutboundState.CLOSED);
    assertThat(state.onReview(DatagramLane.ENDED, false, false)).isEqualTo(OutboundState.CLOSED);
  }

  @Test
  void anImpossibleReceiverStateClosesTheRing() {
    assertThat(OutboundState.IN_USE.onSend(DatagramLane.WAITING, false))
        .isEqualTo(OutboundState.CLOSED);
    assertThat(OutboundState.UNUSED.onSend(77, false)).isEqualTo(OutboundState.CLOSED);
  }

  @Test
  void aClosedRingNeverReopens() {
    assertThat(OutboundState.CLOSED.onSend(DatagramLane.OPEN, false))
        .isEqualTo(OutboundState.CLOSED);
  }
}
