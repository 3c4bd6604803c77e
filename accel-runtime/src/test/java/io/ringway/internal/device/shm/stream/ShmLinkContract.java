package io.ringway.internal.device.shm.stream;

import static java.nio.channels.SelectionKey.OP_READ;
import static java.nio.channels.SelectionKey.OP_WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.internal.spi.Link;
import io.ringway.internal.spi.LinkContract;
import io.ringway.internal.spi.LinkFlow;
import io.ringway.internal.spi.QuickReader;
import io.ringway.internal.stats.Counter;
import java.nio.ByteBuffer;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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
  void anIdleLaneGivesBackAllButThePageOfItsReceiveQueue() {
    LinkFlow flow = outward();
    long atFirst = reservedBytes();
    flow.fill();
    assertThat(flow.drain()).isZero();
    assertThat(reservedBytes()).isGreaterThan(atFirst);

    near().trim();
    near().trim();

    assertThat(reservedBytes()).isEqualTo(atFirst + 4096);
  }

  @ParameterizedTest
  @CsvSource({"true", "false"})
  void whatAReaderLeftUnreadGoesBackWhileTheWriterKeepsItsSocket(boolean dies) {
    outward().fill();
    if (dies) {
      fixture().killFar();
    } else {
      far().close(true);
    }
    near().trim();
    near().trim();

    assertThat(reservedBytes()).isEqualTo(2 * 4096);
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
    fixture().tick();
    assertThat(reservedBytes()).isZero();
  }

  @Test
  void aClosedWriterPaysForItsPagesUntilTheyAreRead() {
    LinkFlow flow = outward();
    long linkPage = reservedBytes();
    flow.fill();
    long whileFull = reservedBytes();
    near().close(false);
    near().release();
    settle();
    fixture().tick();
    assertThat(fixture().near().releases()).isOne();
    assertThat(reservedBytes()).isEqualTo(whileFull);

    assertThat(flow.drain()).isEqualTo(Link.ENDED);
    assertThat(flow.outstanding()).isZero();
    fixture().tick();
    assertThat(reservedBytes()).isEqualTo(linkPage);
  }

  @ParameterizedTest
  @CsvSource({"8192, 8192, 32768", "16384, 65536, 163840", "2304, 1152, 4608"})
  void socketBuffersBoundAWriterWhoGoesOnOnceAThirdIsRead(int send, int receive, int window) {
    near().setBufferSizes(send, 65_536);
    far().setBufferSizes(0, receive);
    LinkFlow flow = outward();
    flow.fill();
    assertThat(flow.outstanding()).isEqualTo(window);
    assertThat(near().leaveIfShortOfMemory()).isFalse();

    flow.read(window / 3 - 1);
    assertThat(near().isReady(OP_WRITE)).isFalse();
    flow.read(1);
    assertThat(near().isReady(OP_WRITE)).isTrue();
    assertThat(flow.write(window)).isEqualTo(window / 3);
  }

  @Test
  void aLargerSendBufferLetsAHeldBackWriterGoOn() {
    near().setBufferSizes(8192, 65_536);
    far().setBufferSizes(0, 8192);
    LinkFlow flow = outward();
    flow.fill();
    near().setBufferSizes(16_384, 65_536);
    assertThat(near().isReady(OP_WRITE)).isTrue();
    assertThat(flow.write(50_000)).isEqualTo(16_384);
  }

  @Test
  void shortMessagesNeedNoMemoryBeyondTheLinksPage() {
    LinkFlow flow = outward();
    for (int length = 1; length <= InlineWriter.LONGEST_MESSAGE; length++) {
      assertThat(flow.write(length)).isEqualTo(length);
      assertThat(flow.read(2000)).isEqualTo(length);
    }

    assertThat(reservedBytes()).isEqualTo(4096);
    assertThat(shm().stats().total(Counter.RING_BUFFERS_CONSUMED)).isZero();
  }

  @Test
  void bytesKeepTheirOrderWhileALaneGrowsAndShrinks() {
    LinkFlow flow = outward();
    Random random = new Random(1);
    int shrinks = 0;
    for (int step = 0; step < 50_000; step++) {
      long before = reservedBytes();
      switch (random.nextInt(8)) {
        case 0, 1, 2 -> flow.write(1 + random.nextInt(130));
        case 3 -> flow.write(1 + random.nextInt(random.nextInt(20) == 0 ? 50_000 : 1300));
        case 4, 5 -> flow.read(1 + random.nextInt(200));
        case 6 -> flow.drain();
        default -> near().trim();
      }
      shrinks += reservedBytes() < before ? 1 : 0;
      assertThat(far().isReady(OP_READ)).isEqualTo(flow.outstanding() > 0);
    }

    assertThat(shrinks).isGreaterThan(100);
  }

  @Test
  void aLaneShrinksAfterABurstThoughAShortMessageWaitsAtEveryTrim() {
    LinkFlow flow = outward();
    flow.write(50_000);
    flow.drain();
    long grown = reservedBytes();

    for (int i = 0; i < 100; i++) {
      flow.write(64);
      near().trim();
      flow.drain();
    }

    assertThat(reservedBytes()).isLessThan(grown).isLessThanOrEqualTo(16 * 1024);
  }

  @Test
  void aBacklogLeavesTheLastOfTheBudgetToOtherLanesRings() {
    outward().write(5000);
    long ringBytes = reservedBytes() - 4096;
    shm().spendBudget();
    shm().refundBudget(ringBytes);

    near().write(ByteBuffer.allocate(1 << 20));

    assertThat(far().write(ByteBuffer.allocate(5000))).isEqualTo(5000);
  }

  @Test
  void theQuickCallsCarryShortAndLongMessagesAndLeaveTheEndToTheLink() {
    outward().deliver(5000);
    far().read(ByteBuffer.allocate(5000));
    Random random = new Random(2);
    for (int i = 0; i < 2000; i++) {
      byte[] message = new byte[1 + random.nextInt(i % 100 == 0 ? 2000 : 300)];
      random.nextBytes(message);
      ByteBuffer target = ByteBuffer.allocate(message.length + i % 2);

      assertThat(near().quickWriter().tryWrite(ByteBuffer.wrap(message))).isTrue();
      assertThat(far().quickReader().tryRead(target)).isEqualTo(message.length);
      assertThat(target.flip()).isEqualTo(ByteBuffer.wrap(message));
      assertThat(far().quickReader().tryRead(target.clear())).isZero();
    }
    near().shutdownOutput();

    assertThat(far().quickReader().tryRead(ByteBuffer.allocate(1))).isEqualTo(QuickReader.DECLINED);
  }

  @ParameterizedTest
  @CsvSource({"120, 1", "125, 9", "126, 0", "126, 121", "127, 32"})
  void aSpoiltInlineEntryBreaksTheLink(int offset, byte value) {
    LinkFlow flow = outward();
    flow.write(10);
    shm().page().put(Lane.BYTES + Lane.HEADER_BYTES + offset, value);
    fixture().tick();

    assertThat(far().isReady(OP_READ)).isTrue();
    assertThat(flow.read(200)).isEqualTo(Link.BROKEN);
  }

  @Test
  void aWriterThatGotNoRingDoesNotReturnWhileThereIsNone() {
    LinkFlow flow = outward();
    shm().spendBudget();
    assertThat(flow.write(100)).isEqualTo(100);
    assertThat(flow.write(5000)).isZero();
    assertThat(near().leaveIfShortOfMemory()).isTrue();
    assertThat(flow.drain()).isEqualTo(Link.LEFT);
    far().followToKernel();
    far().inviteSwitch();
    assertThat(near().isSwitchInvited()).isFalse();

    shm().refundBudget(1 << 20);

    assertThat(near().isSwitchInvited()).isTrue();
  }

  @Test
  void aPromiseThatIsKeptNeedsNoEvent() {
    far().inviteSwitchQuietly();
    assertThat(near().isSwitchInvited()).isTrue();
    near().promiseSwitch(700);
    assertThat(far().promisedKernelBytes()).isEqualTo(700);
    near().announceSwitch(700);
    settle();

    assertThat(far().announcedKernelBytes()).isEqualTo(700);
    assertThat(fixture().near().takeEvents() + fixture().far().takeEvents()).isZero();
  }

  @Test
  void aFullLaneIsNoReasonToLeave() {
    outward().fill();
    assertThat(near().leaveIfShortOfMemory()).isFalse();
  }

  @Test
  void aWriterWithNoMemoryLeavesAndReturnsAnyNumberOfTimes() {
    LinkFlow flow = outward();
    flow.deliver(5000);
    shm().spendBudget();
    for (long kernelBytes : new long[] {0, 0, 700, 5_000_000_000L}) {
      flow.fill();
      assertThat(near().leaveIfShortOfMemory()).isTrue();
      assertThat(near().isSwitchInvited()).isFalse();
      assertThat(flow.drain()).isEqualTo(Link.LEFT);
      assertThat(flow.outstanding()).isZero();
      assertThat(far().isReady(OP_READ)).isTrue();

      far().followToKernel();
      assertThat(far().isReady(OP_READ)).isFalse();
      assertThat(far().announcedKernelBytes()).isEqualTo(Link.UNDECIDED);
      far().inviteSwitch();
      assertThat(near().isSwitchInvited()).isTrue();
      near().announceSwitch(kernelBytes);
      assertThat(far().announcedKernelBytes()).isEqualTo(kernelBytes);
    }
    assertThat(shm().stats().total(Counter.RING_KERNEL_RETURNS)).isEqualTo(4);
  }

  @Test
  void theKernelsBytesComeBeforeTheEndOfAWriterThatHasLeft() {
    LinkFlow flow = outward();
    shm().spendBudget();
    flow.fill();
    assertThat(near().leaveIfShortOfMemory()).isTrue();
    near().announceSwitch(Link.NEVER);
    near().close(false);
    assertThat(far().announcedKernelBytes()).isZero();
    assertThat(flow.drain()).isEqualTo(Link.LEFT);
    far().followToKernel();
    assertThat(far().announcedKernelBytes()).isEqualTo(Link.NEVER);
  }

  @Test
  void aWriterDoesNotLeaveDuringAKernelReadThatKnowsNoBound() {
    assertThat(far().beforeKernelRead()).isEqualTo(Link.UNDECIDED);
    LinkFlow flow = outward();
    shm().spendBudget();
    flow.fill();
    assertThat(near().leaveIfShortOfMemory()).isFalse();
    assertThat(near().isReady(OP_WRITE)).isFalse();
    near().armEvent(OP_WRITE);

    far().afterKernelRead();
    settle();
    assertThat(fixture().near().takeEvents()).isPositive();
    assertThat(near().isReady(OP_WRITE)).isTrue();
    assertThat(flow.write(50_000)).isZero();
    assertThat(near().leaveIfShortOfMemory()).isTrue();
  }
}
