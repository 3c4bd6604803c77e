package io.ringway.internal.spi;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.internal.waiting.Watch;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The part of {@link LinkContract} on how a direction leaves the kernel. */
public interface LinkSwitchCases extends LinkCases {
  @Test
  default void aNewLinkIsNeitherInvitedNorAnnounced() {
    assertThat(near().isSwitchInvited()).isFalse();
    assertThat(far().isSwitchInvited()).isFalse();
    assertThat(near().announcedKernelBytes()).isEqualTo(Link.UNDECIDED);
    assertThat(far().announcedKernelBytes()).isEqualTo(Link.UNDECIDED);
    assertThat(near().path()).isEqualTo(far().path());
  }

  @Test
  default void anInvitationRaisesAnEventAndCoversOneDirection() {
    far().inviteSwitch();
    settle();

    assertThat(fixture().near().takeEvents()).isPositive();
    assertThat(near().isSwitchInvited()).isTrue();
    assertThat(far().isSwitchInvited()).isFalse();
    assertThat(far().announcedKernelBytes()).isEqualTo(Link.UNDECIDED);
  }

  @ParameterizedTest
  @ValueSource(longs = {0, 1, 5_000_000_000L, Link.NEVER})
  default void anAnnouncementRaisesAnEventAndCoversOneDirection(long kernelBytes) {
    far().inviteSwitch();
    settle();
    fixture().far().takeEvents();

    near().announceSwitch(kernelBytes);
    settle();

    assertThat(fixture().far().takeEvents()).isPositive();
    assertThat(far().announcedKernelBytes()).isEqualTo(kernelBytes);
    assertThat(near().announcedKernelBytes()).isEqualTo(Link.UNDECIDED);
  }

  @Test
  default void aWriterMayStayOnTheKernelWithoutAnInvitation() {
    near().announceSwitch(Link.NEVER);
    settle();

    assertThat(far().announcedKernelBytes()).isEqualTo(Link.NEVER);
  }

  @Test
  default void oneDirectionFlowsWhileTheOtherStaysOnTheKernel() {
    far().announceSwitch(Link.NEVER);
    LinkFlow flow = outward();

    flow.deliver(100);

    assertThat(flow.read(200)).isEqualTo(100);
    assertThat(near().announcedKernelBytes()).isEqualTo(Link.NEVER);
  }

  @Test
  default void aHoldRaisesAnEventAndCanBeTakenBack() {
    near().holdPeerOnKernel(true);
    settle();
    assertThat(fixture().far().takeEvents()).isPositive();
    assertThat(far().isHeldByPeer()).isTrue();
    assertThat(near().isHeldByPeer()).isFalse();

    near().holdPeerOnKernel(false);
    settle();
    assertThat(fixture().far().takeEvents()).isPositive();
    assertThat(far().isHeldByPeer()).isFalse();
  }

  @Test
  default void bothEndsKnowOfALostKernelConnection() {
    assertThat(near().isKernelLost()).isFalse();
    assertThat(far().isKernelLost()).isFalse();

    near().reportKernelLost();
    settle();

    assertThat(fixture().far().takeEvents()).isPositive();
    assertThat(near().isKernelLost()).isTrue();
    assertThat(far().isKernelLost()).isTrue();
  }

  @Test
  default void aPassedInvitationIsSpentAndTheNextOneHolds() {
    far().inviteSwitch();
    settle();
    near().passSwitch();
    settle();
    assertThat(far().announcedKernelBytes()).isEqualTo(Link.PASSED);
    assertThat(near().isSwitchInvited()).isFalse();

    far().followToKernel();
    assertThat(far().announcedKernelBytes()).isEqualTo(Link.UNDECIDED);
    switchNearAt(9);
    assertThat(far().announcedKernelBytes()).isEqualTo(9);
    assertThat(far().hasSenderLeft()).isFalse();
  }

  @Test
  default void aReaderGetsEachStretchWholeBeforeItFollowsTheWriter() {
    for (int stretch = 1; stretch <= 3; stretch++) {
      switchNearAt(10L * stretch);
      assertThat(far().announcedKernelBytes()).isEqualTo(10L * stretch);
      assertThat(near().write(ByteBuffer.allocate(stretch))).isEqualTo(stretch);
      assertThat(near().tryLeave()).isTrue();
      settle();

      assertThat(near().isSwitchInvited()).isFalse();
      assertThat(far().read(ByteBuffer.allocate(100))).isEqualTo(stretch);
      assertThat(far().isReady(SelectionKey.OP_READ)).isTrue();
      assertThat(far().read(ByteBuffer.allocate(100))).isEqualTo(Link.LEFT);
      far().followToKernel();
      assertThat(far().announcedKernelBytes()).isEqualTo(Link.UNDECIDED);
    }
  }

  @Test
  default void aWriterCannotLeaveDuringAKernelReadThatHasNoBound() {
    far().inviteSwitch();
    settle();
    assertThat(far().beforeKernelRead()).isEqualTo(Link.UNDECIDED);
    near().announceSwitch(5);
    settle();
    assertThat(near().tryLeave()).isFalse();

    far().afterKernelRead();
    settle();
    assertThat(near().tryLeave()).isTrue();
  }

  @Test
  default void aWriterThatLeavesAndEndsIsFollowedToTheKernelFirst() {
    switchNearAt(5);
    assertThat(near().tryLeave()).isTrue();
    near().announceSwitch(Link.NEVER);
    near().shutdownOutput();
    settle();

    assertThat(far().announcedKernelBytes()).isEqualTo(5);
    assertThat(far().isReady(Watch.OP_END)).isFalse();
    assertThat(far().read(ByteBuffer.allocate(1))).isEqualTo(Link.LEFT);
    far().followToKernel();
    assertThat(far().announcedKernelBytes()).isEqualTo(Link.NEVER);
  }

  /** Its writes must go on failing, and through the kernel they would succeed. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  default void aWriterCannotLeaveALinkThatHasFailed(boolean atThePeer) {
    switchNearAt(5);
    (atThePeer ? far() : near()).abort();
    settle();

    assertThat(near().tryLeave()).isFalse();
    assertThat(near().write(ByteBuffer.allocate(1))).isEqualTo(Link.BROKEN);
  }

  private void switchNearAt(long kernelBytes) {
    far().inviteSwitch();
    settle();
    assertThat(near().isSwitchInvited()).isTrue();
    near().announceSwitch(kernelBytes);
    settle();
  }

  @Test
  default void anAnnouncementOutlivesItsWriter() {
    near().inviteSwitch();
    settle();
    far().announceSwitch(77);
    settle();

    fixture().killFar();

    assertThat(near().announcedKernelBytes()).isEqualTo(77);
  }

  @Test
  default void aReaderDoesNotWaitForADeadPeersAnnouncement() {
    near().inviteSwitch();
    settle();

    fixture().killFar();

    assertThat(near().announcedKernelBytes()).isIn(Link.NEVER, 0L);
  }

  @Test
  default void aDeadPeersInvitationNoLongerHolds() {
    far().inviteSwitch();
    settle();

    fixture().killFar();

    assertThat(near().isSwitchInvited()).isFalse();
  }

  @Test
  default void anAbortLeadsAnInvitingReaderToTheFailure() {
    far().inviteSwitch();
    settle();

    near().abort();
    settle();

    assertThat(far().announcedKernelBytes()).isZero();
    assertThat(far().read(ByteBuffer.allocate(1))).isEqualTo(Link.BROKEN);
  }
}
