package io.ringway.internal.spi;

import static java.nio.channels.SelectionKey.OP_READ;
import static java.nio.channels.SelectionKey.OP_WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** The part of {@link LinkContract} on every way to end, and on references. */
public interface LinkEndCases extends LinkCases {
  @Test
  default void aShutdownFollowsEveryByteAndLeavesTheOtherDirectionOpen() {
    LinkFlow out = outward();
    LinkFlow back = inward();
    out.fill();

    near().shutdownOutput();

    assertThat(out.drain()).isEqualTo(Link.ENDED);
    assertThat(out.outstanding()).isZero();
    assertThat(out.read(1)).isEqualTo(Link.ENDED);
    back.deliver(10);
    assertThat(back.read(20)).isEqualTo(10);
  }

  @Test
  default void refusedInputEndsThePeersWritesAndLeavesTheOtherDirectionOpen() {
    LinkFlow out = outward();
    LinkFlow back = inward();

    far().refuseInput();
    settle();

    assertThat(out.write(10)).isEqualTo(Link.ENDED);
    assertThat(out.gather(5, 5)).isEqualTo(Link.ENDED);
    back.deliver(10);
    assertThat(back.read(20)).isEqualTo(10);
  }

  @Test
  default void aCleanCloseDeliversEveryByteEvenAfterItsRelease() {
    LinkFlow out = outward();
    LinkFlow back = inward();
    out.fill();

    near().close(false);
    near().release();

    assertThat(out.drain()).isEqualTo(Link.ENDED);
    assertThat(out.outstanding()).isZero();
    assertThat(back.write(10)).isEqualTo(Link.ENDED);
    assertAlwaysReady(far());
  }

  @Test
  default void aResetFollowsTheBytesThatHadArrived() {
    LinkFlow out = outward();
    LinkFlow back = inward();
    out.deliver(100);

    near().close(true);

    assertThat(out.drain()).isEqualTo(Link.RESET);
    assertThat(out.outstanding()).isZero();
    assertThat(back.write(10)).isEqualTo(Link.RESET);
    assertThat(back.gather(5, 5)).isEqualTo(Link.RESET);
    assertAlwaysReady(far());
  }

  @Test
  default void aResetAfterAShutdownLeavesTheEndClean() {
    LinkFlow out = outward();
    LinkFlow back = inward();
    out.deliver(100);
    near().shutdownOutput();
    settle();

    near().close(true);

    assertThat(out.drain()).isEqualTo(Link.ENDED);
    assertThat(out.outstanding()).isZero();
    assertThat(back.write(10)).isEqualTo(Link.RESET_AFTER_END);
  }

  @Test
  default void anAbortBreaksBothDirectionsAtBothEnds() {
    LinkFlow out = outward();
    LinkFlow back = inward();
    out.deliver(100);
    back.deliver(100);

    near().abort();
    settle();

    assertThat(fixture().near().takeEvents()).isPositive();
    assertThat(fixture().far().takeEvents()).isPositive();
    for (LinkFlow flow : new LinkFlow[] {out, back}) {
      assertThat(flow.drain()).isEqualTo(Link.BROKEN);
      assertThat(flow.write(10)).isEqualTo(Link.BROKEN);
    }
    assertAlwaysReady(near());
    assertAlwaysReady(far());
  }

  @Test
  default void aCleanCloseCannotHideAnAbort() {
    LinkFlow out = outward();

    near().abort();
    near().shutdownOutput();
    near().close(false);

    assertThat(out.drain()).isEqualTo(Link.BROKEN);
  }

  /** A program sees either code as a reset. */
  @Test
  default void bothEndsOfASeveredLinkReadWhatHasArrivedAndThenFail() {
    LinkFlow out = outward();
    LinkFlow back = inward();
    out.deliver(100);
    back.deliver(100);

    near().sever();
    settle();

    assertThat(fixture().near().takeEvents()).isPositive();
    assertThat(fixture().far().takeEvents()).isPositive();
    for (LinkFlow flow : new LinkFlow[] {out, back}) {
      assertThat(flow.drain()).isIn(Link.RESET, Link.BROKEN);
      assertThat(flow.outstanding()).isZero();
      assertThat(flow.write(10)).isIn(Link.RESET, Link.BROKEN);
    }
  }

  @Test
  default void severingAfterThePeersCloseChangesNothing() {
    LinkFlow back = inward();
    back.deliver(100);
    far().close(false);
    settle();

    near().sever();

    assertThat(back.drain()).isEqualTo(Link.ENDED);
    assertThat(back.outstanding()).isZero();
  }

  @Test
  default void aDeadPeersBytesAreReadBeforeTheLinkEnds() {
    LinkFlow out = outward();
    LinkFlow back = inward();
    back.deliver(100);

    fixture().killFar();

    assertThat(fixture().near().takeEvents()).isPositive();
    assertThat(back.drain()).isNegative();
    assertThat(back.outstanding()).isZero();
    assertThat(out.write(10)).isNegative();
    assertAlwaysReady(near());
  }

  @Test
  default void aPeerThatDiesWithInputUnreadDoesNotEndCleanly() {
    LinkFlow out = outward();
    LinkFlow back = inward();
    out.fill();

    fixture().killFar();

    assertThat(back.drain()).isIn(Link.RESET, Link.BROKEN);
    assertThat(out.write(10)).isIn(Link.RESET, Link.BROKEN);
    assertAlwaysReady(near());
  }

  @Test
  default void aPeersDeathDoesNotSpoilItsCleanClose() {
    LinkFlow back = inward();
    back.deliver(100);
    far().close(false);
    settle();

    fixture().killFar();

    assertThat(back.drain()).isEqualTo(Link.ENDED);
    assertThat(back.outstanding()).isZero();
  }

  @Test
  default void theConnectionIsReleasedOnceWithTheLastReference() {
    assertThat(near().retain()).isTrue();
    near().close(false);
    near().release();
    settle();
    assertThat(fixture().near().releases()).isZero();
    assertThat(near().unreadBytes()).isZero();

    near().release();
    settle();

    assertThat(fixture().near().releases()).isOne();
    assertThat(fixture().far().releases()).isZero();
    assertThat(near().retain()).isFalse();
  }

  @Test
  default void aReleasedLinkTicksNoMore() {
    near().close(false);
    near().release();
    settle();
    fixture().near().takeTicks();

    fixture().tick();

    assertThat(fixture().near().takeTicks()).isZero();
  }

  @Test
  default void aLinkWhosePeerDiedIsStillReleased() {
    outward().fill();
    fixture().killFar();

    near().close(false);
    near().release();
    settle();

    assertThat(fixture().near().releases()).isOne();
  }

  private static void assertAlwaysReady(Link ended) {
    assertThat(ended.isReady(OP_READ)).as("readable").isTrue();
    assertThat(ended.isReady(OP_WRITE)).as("writable").isTrue();
  }
}
