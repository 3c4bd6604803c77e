package io.ringway.internal.spi;

import static java.nio.channels.SelectionKey.OP_READ;
import static java.nio.channels.SelectionKey.OP_WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The part of {@link LinkContract} on bytes: their order, their counts, and back-pressure. */
public interface LinkTransferCases extends LinkCases {
  @Test
  default void anEmptyLinkReadsNothingAndHasRoom() {
    LinkFlow flow = outward();

    assertThat(flow.read(10)).isZero();
    assertThat(far().isReady(OP_READ)).isFalse();
    assertThat(near().isReady(OP_WRITE)).isTrue();
    assertThat(far().unreadBytes()).isZero();
    assertThat(near().undeliveredBytes()).isZero();
  }

  @Test
  default void aLinkIsReadableUntilItsLastByteIsRead() {
    LinkFlow flow = outward();
    flow.deliver(100);

    assertThat(near().isReady(OP_READ)).isFalse();
    assertThat(flow.read(99)).isEqualTo(99);
    assertThat(far().isReady(OP_READ)).isTrue();
    assertThat(flow.read(99)).isOne();
    assertThat(far().isReady(OP_READ)).isFalse();
  }

  @Test
  default void oneReadJoinsSeveralWrites() {
    LinkFlow flow = outward();
    flow.deliver(1);
    flow.deliver(64);
    flow.deliver(3000);

    assertThat(flow.read(4000)).isEqualTo(3065);
  }

  @Test
  default void aGatheringWriteSkipsEmptyBuffers() {
    LinkFlow flow = outward();

    assertThat(flow.gather(0, 5, 0, 0, 700, 1, 0)).isEqualTo(706);
    settle();

    assertThat(flow.read(1000)).isEqualTo(706);
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  default void bytesKeepTheirOrderBothWaysUnderRandomCuts(long seed) {
    Random random = new Random(seed);
    LinkFlow[] flows = {outward(), inward()};
    for (int step = 0; step < 1500; step++) {
      LinkFlow flow = flows[random.nextInt(2)];
      // Writers and readers lead in turns, so that the link both fills and empties.
      boolean writes = random.nextInt(10) < (step / 250 % 2 == 0 ? 8 : 2);
      if (!writes) {
        assertThat(flow.read(anyLength(random))).isNotNegative();
      } else if (random.nextBoolean()) {
        assertThat(flow.write(anyLength(random))).isNotNegative();
      } else {
        assertThat(flow.gather(anyLength(random), 0, anyLength(random))).isNotNegative();
      }
      if (random.nextInt(8) == 0) {
        settle();
      }
      if (random.nextInt(50) == 0) {
        near().trim();
        far().trim();
      }
    }
    for (LinkFlow flow : flows) {
      assertThat(flow.drain()).isZero();
      assertThat(flow.outstanding()).isZero();
    }
  }

  private static int anyLength(Random random) {
    return 1 + random.nextInt(1 << random.nextInt(18));
  }

  @Test
  default void thousandsOfSingleBytesKeepTheirOrder() {
    LinkFlow flow = outward();
    for (int i = 0; i < 5000; i++) {
      assertThat(flow.write(1)).isOne();
    }

    assertThat(flow.drain()).isZero();
    assertThat(flow.outstanding()).isZero();
  }

  @Test
  default void aFullLinkHoldsItsWriterBackUntilItIsRead() {
    LinkFlow flow = outward();
    for (int round = 0; round < 3; round++) {
      flow.fill();
      assertThat(near().isReady(OP_WRITE)).isFalse();
      assertThat(flow.gather(10_000, 40_000)).isZero();

      assertThat(flow.drain()).isZero();
      assertThat(flow.outstanding()).isZero();
      assertThat(near().isReady(OP_WRITE)).isTrue();
    }
  }

  @Test
  default void aWriterThatIsReadyAgainCanWrite() {
    LinkFlow flow = outward();
    flow.fill();
    while (!near().isReady(OP_WRITE)) {
      assertThat(flow.read(5000)).isPositive();
      settle();
    }

    assertThat(flow.write(5000)).isPositive();
    assertThat(flow.drain()).isZero();
    assertThat(flow.outstanding()).isZero();
  }

  @Test
  default void aFullDirectionLeavesTheOtherFree() {
    LinkFlow back = inward();
    outward().fill();

    back.deliver(100);

    assertThat(back.read(200)).isEqualTo(100);
  }

  @Test
  default void unreadBytesFollowEachArrivalAndRead() {
    LinkFlow flow = outward();
    flow.deliver(300);
    flow.deliver(700);
    assertThat(far().unreadBytes()).isEqualTo(1000);
    assertThat(near().unreadBytes()).isZero();

    assertThat(flow.read(450)).isEqualTo(450);
    assertThat(far().unreadBytes()).isEqualTo(550);

    assertThat(flow.drain()).isZero();
    assertThat(far().unreadBytes()).isZero();
  }

  /** A writer may hear of reads late, but never counts a byte as read before it is. */
  @Test
  default void undeliveredBytesCoverAllThatIsUnread() {
    LinkFlow flow = outward();
    flow.fill();
    long written = flow.outstanding();
    assertThat(near().undeliveredBytes()).isEqualTo(written);
    assertThat(far().undeliveredBytes()).isZero();

    assertThat(flow.read(450)).isEqualTo(450);
    settle();
    assertThat(near().undeliveredBytes()).isBetween(written - 450, written);

    assertThat(flow.drain()).isZero();
    assertThat(near().undeliveredBytes()).isLessThan(written - 450);
  }

  @Test
  default void theUrgentInlineFlagReachesThePeerAlone() {
    assertThat(near().isUrgentInlineAtPeer()).isFalse();

    far().setUrgentInline(true);
    settle();
    assertThat(near().isUrgentInlineAtPeer()).isTrue();
    assertThat(far().isUrgentInlineAtPeer()).isFalse();

    far().setUrgentInline(false);
    settle();
    assertThat(near().isUrgentInlineAtPeer()).isFalse();
  }

  @Test
  default void trimmingKeepsUnreadBytes() {
    LinkFlow flow = outward();
    flow.fill();

    idleAndTrim();

    assertThat(flow.drain()).isZero();
    assertThat(flow.outstanding()).isZero();
  }

  @Test
  default void aTrimmedLinkIsEmptyAndWorksAgain() {
    LinkFlow flow = outward();
    for (int round = 0; round < 3; round++) {
      flow.deliver(1 + round);
      flow.fill();
      assertThat(flow.drain()).isZero();
      assertThat(flow.outstanding()).isZero();

      idleAndTrim();

      assertThat(far().isReady(OP_READ)).isFalse();
      assertThat(flow.read(10)).isZero();
    }
  }

  private void idleAndTrim() {
    for (int second = 0; second < 4; second++) {
      fixture().tick();
      near().trim();
      far().trim();
    }
    settle();
  }

  @Test
  default void aLinkInUseTicksItsConnection() {
    outward().deliver(1);
    fixture().near().takeTicks();
    fixture().far().takeTicks();

    fixture().tick();

    assertThat(fixture().near().takeTicks()).isOne();
    assertThat(fixture().far().takeTicks()).isOne();
  }
}
