package io.ringway.conformance.xdp;

import static io.ringway.conformance.xdp.Cable.FAR;
import static io.ringway.conformance.xdp.Cable.NEAR;
import static io.ringway.conformance.xdp.Host.ask;
import static io.ringway.conformance.xdp.Host.tell;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Await;
import io.ringway.internal.stats.Counter;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What a receiver on the wire loses, and that all of it is counted. */
@Tag("slow")
class WireDropsIT extends BothEnds {
  private static final int BATCH = 100;

  @Test
  @Tag("smoke")
  void aSleepingSocketLosesOnlyItsOwnAndEveryLossIsCounted() throws Exception {
    start(1);
    tell(near, "bind awake", ANY, 7100);
    for (int round = 0; round < 20; round++) {
      tell(far, "send main", NEAR, 7000, 100, 64);
      tell(far, "send main", NEAR, 7100, 50, 64);
      assertThat(ask(near, "receive awake 50")).isEqualTo("64 from " + FAR + ":7000");
    }
    assertThat(ask(near, "drain main")).isEqualTo(Integer.toString(DEPTH));
    assertThat(total(Counter.RING_SOFTWARE_DROPS)).isEqualTo(2000 - DEPTH);

    // With no thread of the program polling, the service thread keeps the queue moving.
    tell(far, "send main", NEAR, 7000, DEPTH, 64);
    Await.until("the queue is moved", () -> total(Counter.RX_QUEUED_BYTES) == DEPTH * 64);
    assertThat(total(Counter.RING_OUT_OF_BUFFER_DROPS)).isZero();
  }

  @Test
  void theExitReportOfASocketThatNeverReadsAccountsForEverything() throws Exception {
    start(1);
    int sent = 0;
    while (sent <= DEPTH) {
      tell(far, "send main", NEAR, 7000, 100, 64);
      sent += 100;
      long due = sent;
      Await.until(
          "the queue is moved",
          () -> total(Counter.RX_QUEUED_BYTES) / 64 + total(Counter.RING_SOFTWARE_DROPS) == due);
    }
    near.finish();
    assertThat(near.standardError())
        .contains("Dropped datagrams: " + sent + " in total", "ringway.xdp.depth");
  }

  @Test
  void whatTheKernelDropsForAStoppedProcessIsCounted() throws Exception {
    start(1);
    near.signal("STOP");
    tell(far, "send main", NEAR, 7000, 5000, 64);
    near.signal("CONT");
    AtomicLong received = new AtomicLong();
    Await.until(
        "sent = received + dropped",
        () ->
            received.addAndGet(Long.parseLong(ask(near, "drain main")))
                    + total(Counter.RING_OUT_OF_BUFFER_DROPS)
                    + total(Counter.RING_SOFTWARE_DROPS)
                == 5000);
    assertThat(total(Counter.RING_OUT_OF_BUFFER_DROPS)).isGreaterThan(4000);
    near.finish();
    assertThat(near.standardError())
        .contains("Out-of-buffer drops", "queue 'veth0 rx 0'", "ringway.xdp.depth");
  }

  @Test
  void aLargerReceiveBufferDeepensASocketThatHoldsDatagramsAlready() throws Exception {
    // So shallow that it must grow under the lowest usual net.core.rmem_max too.
    start(1, 128);
    queue(1);
    int bufferBytes = Integer.parseInt(ask(near, "buffer main", 1 << 20));
    // Each datagram takes 2 KiB, of the twice as much that Linux allows.
    int batches = 1 + bufferBytes / 1024 / BATCH;
    for (int batch = 2; batch <= batches; batch++) {
      queue(batch);
    }

    for (int batch = 1; batch <= batches; batch++) {
      assertThat(ask(near, "receive main", BATCH)).isEqualTo(batch + " from " + FAR + ":7000");
    }
    assertThat(cable.kernelCount("InDatagrams")).isZero();
    tell(near, "close main");
    assertThat(total(Counter.POOL_IN_USE)).isZero();
  }

  /** Sends a batch of datagrams of this size, and waits until the socket has or has lost them. */
  private void queue(int size) throws Exception {
    long due = total(Counter.RX_QUEUED_BYTES) + (long) BATCH * size;
    tell(far, "send main", NEAR, 7000, BATCH, size);
    Await.until(
        "the queue is moved",
        () -> total(Counter.RX_QUEUED_BYTES) == due || total(Counter.RING_SOFTWARE_DROPS) > 0);
    assertThat(total(Counter.RING_SOFTWARE_DROPS)).isZero();
  }
}
