package io.ringway.internal.device.shm.stream;

import static java.nio.channels.SelectionKey.OP_READ;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.internal.spi.Link;
import io.ringway.internal.spi.LinkContract;
import io.ringway.internal.spi.LinkFlow;
import io.ringway.internal.stats.Counter;
import org.junit.jupiter.api.Test;

/** The contract, and what shared memory can promise beyond it. */
abstract class ShmLinkContract extends LinkContract {
  private ShmLinkFixture shm() {
    return (ShmLinkFixture) fixture();
  }

  private long reservedBytes() {
    return shm().stats().total(Counter.POOL_IN_USE);
  }

  @Test
  void aWriterSeesEachReadAtOnce() {
    LinkFlow flow = outward();
    flow.deliver(1000);

    assertThat(flow.read(450)).isEqualTo(450);

    assertThat(near().undeliveredBytes()).isEqualTo(550);
  }

  @Test
  void aPeerThatDiesHavingReadEverythingEndsCleanly() {
    LinkFlow out = outward();
    LinkFlow back = inward();
    back.fill();

    fixture().killFar();

    assertThat(back.drain()).isEqualTo(Link.ENDED);
    assertThat(back.outstanding()).isZero();
    assertThat(out.write(1)).isEqualTo(Link.ENDED);
  }

  @Test
  void aDroppedSessionIsNotTakenForACleanEnd() {
    LinkFlow out = outward();
    LinkFlow back = inward();

    shm().dropSession();

    assertThat(out.drain()).isEqualTo(Link.BROKEN);
    assertThat(back.drain()).isEqualTo(Link.BROKEN);
  }

  @Test
  void aWriteBetweenTheLastLookAndTheSleepIsNotMissed() {
    LinkFlow flow = outward();

    far().sleep(OP_READ, () -> flow.write(10) == 0, 0);

    assertThat(flow.read(20)).isEqualTo(10);
  }

  @Test
  void anIdleBacklogGoesBackToTheBudget() {
    LinkFlow flow = outward();
    long atFirst = reservedBytes();
    flow.fill();
    assertThat(flow.drain()).isZero();
    assertThat(reservedBytes()).isGreaterThan(atFirst);

    near().trim();
    near().trim();

    assertThat(reservedBytes()).isEqualTo(atFirst);
  }

  @Test
  void releasedLinksLeaveNothingReserved() {
    outward().fill();
    assertThat(reservedBytes()).isPositive();

    for (Link link : new Link[] {near(), far()}) {
      link.close(true);
      link.release();
    }
    settle();

    assertThat(reservedBytes()).isZero();
  }
}
