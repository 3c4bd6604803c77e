package io.ringway.internal.device.xdp;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.internal.config.Setting;
import io.ringway.internal.config.Settings;
import io.ringway.internal.device.xdp.rx.FakeReceiveSocket;
import io.ringway.internal.device.xdp.rx.MissedFrames;
import io.ringway.internal.device.xdp.rx.RxQueue;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.writer.Stats;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What a zero-copy driver expects and reports, with the test in its place. */
class ZeroCopyTest {
  private final FakeReceiveSocket first = new FakeReceiveSocket();
  private final FakeReceiveSocket second = new FakeReceiveSocket();
  private final MissedFrames missed = new MissedFrames(List.of(first, second), () -> this.nicCount);
  private long nicCount;

  @Test
  void noProfileAsksForIt() {
    for (String profile : List.of("default", "latency", "efficient")) {
      assertThat(Settings.of(Map.of("ringway.profile", profile)).get(Setting.XDP_ZEROCOPY))
          .isFalse();
    }
  }

  @Test
  void everyBufferIsPostedBeforeTheBind() throws IOException {
    Attachment.fillAndBind(first, 1, 0, true);

    assertThat(first.buffersAtBind).containsExactly(0L, 2048L, 4096L, 6144L);
  }

  @Test
  void aDriverThatRanDryIsWokenThoughNoFrameFollows() {
    RxQueue queue = first.queue(Stats.inMemory(1));
    queue.poll();
    assertThat(first.wakeUps).isZero();

    first.askForWakeUp();
    queue.poll();

    assertThat(first.wakeUps).isOne();
  }

  @Test
  void whatTheNicMissedIsChargedToTheQueueThatRanDryEvenIfReportedLate() throws IOException {
    first.zeroCopy = true;
    second.zeroCopy = true;
    nicCount = 7;
    assertThat(missed.settle()).as("no queue has run dry").containsExactly(0, 0);

    second.emptyLooks = 3;
    assertThat(missed.settle()).as("a vain look is no loss").containsExactly(0, 0);

    nicCount += 500;
    assertThat(missed.settle()).containsExactly(0, 500);

    first.emptyLooks = 1;
    nicCount += 20;
    assertThat(missed.settle()).containsExactly(20, 500);

    nicCount = 0;
    assertThat(missed.settle()).as("the NIC was reset").containsExactly(20, 500);
  }

  @Test
  void inCopyModeTheSocketsCountIsTheWholeLoss() throws IOException {
    first.emptyLooks = 9;
    nicCount = 9;

    assertThat(missed.settle()).containsExactly(0, 0);
  }

  @Test
  void aQueueCountsTheKernelsDropsAndTheNics() throws IOException {
    Stats stats = Stats.inMemory(1);
    first.drops = 2;

    first.queue(stats).settleDrops(500);

    assertThat(stats.total(Counter.RING_OUT_OF_BUFFER_DROPS)).isEqualTo(502);
  }
}
