package io.ringway.internal.device.ucx;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.internal.spi.Link;
import org.junit.jupiter.api.Test;

class LinkStateTest {
  private final LinkState state = new LinkState();

  @Test
  void anInvitationWaitsForThePeerToAttachAndGoesOnce() {
    assertThat(state.invite()).isFalse();
    assertThat(state.hasSentInvitation()).isFalse();
    assertThat(state.onPeerAttached()).isTrue();
    assertThat(state.onPeerAttached()).isFalse();
    assertThat(state.invite()).isFalse();
    assertThat(state.hasSentInvitation()).isTrue();
  }

  @Test
  void anAttachedPeerIsInvitedOnlyOnRequest() {
    assertThat(state.onPeerAttached()).isFalse();
    assertThat(state.hasSentInvitation()).isFalse();
    assertThat(state.invite()).isTrue();
    assertThat(state.invite()).isFalse();
  }

  @Test
  void anInvitationOutlastsItsAnswerButNotABreak() {
    state.onInvitation();
    assertThat(state.announce()).isTrue();
    assertThat(state.announce()).isFalse();
    assertThat(state.isInvited()).isTrue();
    state.breakOff();
    assertThat(state.isInvited()).isFalse();
  }

  @Test
  void aLateInvitationGetsNoSecondAnnouncement() {
    assertThat(state.announce()).isTrue();
    assertThat(state.isInvited()).isFalse();
    state.onInvitation();
    assertThat(state.isInvited()).isTrue();
    assertThat(state.announce()).isFalse();
  }

  @Test
  void onlyThePeersFirstPossibleAnnouncementCounts() {
    assertThat(state.onAnnouncement(Link.UNDECIDED)).isFalse();
    assertThat(state.onAnnouncement(-7)).isFalse();
    assertThat(state.onAnnouncement(42)).isTrue();
    assertThat(state.onAnnouncement(Link.NEVER)).isFalse();
    state.breakOff();
    assertThat(state.announced()).isEqualTo(42);
  }

  @Test
  void aBreakBeforeTheInvitationWentLeavesTheInputOnTheKernel() {
    state.invite();
    state.breakOff();
    assertThat(state.announced()).isEqualTo(Link.NEVER);
  }

  @Test
  void aBreakAfterTheInvitationWentTrustsNoKernelByte() {
    sendInvitation();
    state.breakOff();
    assertThat(state.announced()).isZero();
  }

  @Test
  void aPeerThatDeclinesNeverSwitchedThoughItWasInvited() {
    sendInvitation();
    state.onDecline();
    assertThat(state.announced()).isEqualTo(Link.NEVER);
    assertThat(state.isBroken()).isTrue();
  }

  @Test
  void aBrokenLinkRemembersThatItWasOpened() {
    state.onOpen();
    assertThat(state.isBroken()).isFalse();
    state.breakOff();
    state.decline();
    assertThat(state.isOpened()).isTrue();
    assertThat(state.isBroken()).isTrue();
  }

  @Test
  void aLateOpenDoesNotMendABreak() {
    state.breakOff();
    state.onOpen();
    assertThat(state.isOpened()).isFalse();
    assertThat(state.isBroken()).isTrue();
  }

  @Test
  void memoryIsKeptUntilThePeerHasEveryByteAndGivenBackOnce() {
    assertThat(state.close()).isTrue();
    state.release();
    assertThat(state.close()).isFalse();
    assertThat(state.tryDispose()).isFalse();
    state.onEndReceived();
    assertThat(state.tryDispose()).isTrue();
    state.release();
    assertThat(state.tryDispose()).isFalse();
    assertThat(state.isReleased()).isTrue();
  }

  @Test
  void aDeclinedLinkWaitsOnlyForItsRelease() {
    state.decline();
    assertThat(state.isClosed()).isTrue();
    assertThat(state.tryDispose()).isFalse();
    state.release();
    assertThat(state.tryDispose()).isTrue();
  }

  @Test
  void writesFailOnceThisEndHasClosed() {
    state.onEndReceived();
    assertThat(state.writeCode(false)).isZero();
    state.close();
    assertThat(state.writeCode(false)).isEqualTo(Link.BROKEN);
  }

  @Test
  void writesReportThePeersCleanCloseWhateverFollows() {
    state.onStop(Link.ENDED);
    assertThat(state.isFlushed()).isTrue();
    state.onEndReceived();
    state.breakOff();
    assertThat(state.hasPeerStoppedReading()).isTrue();
    assertThat(state.writeCode(true)).isEqualTo(Link.ENDED);
  }

  @Test
  void writesTellAResetFromOneThatFollowedACleanEnd() {
    state.onStop(Link.RESET);
    assertThat(state.writeCode(false)).isEqualTo(Link.RESET);
    assertThat(state.writeCode(true)).isEqualTo(Link.RESET_AFTER_END);
  }

  private void sendInvitation() {
    state.onPeerAttached();
    assertThat(state.invite()).isTrue();
  }
}
