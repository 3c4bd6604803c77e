package io.ringway.reader.live;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.parser.Snapshot;
import io.ringway.internal.stats.writer.SocketSlot;
import io.ringway.internal.stats.writer.Stats;
import io.ringway.reader.SteadyWriter;
import io.ringway.reader.output.Numbers;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class SampleTest {
  private final Stats stats = Stats.inMemory(1);
  private final SocketSlot socket = SteadyWriter.socket(stats, 1, Reason.NONE);

  @Test
  void fourDropsInFiveSecondsAreFourFifthsASecond() {
    Snapshot before = at(0);
    stats.openRing(socket, "regular").add(Counter.RING_OUT_OF_BUFFER_DROPS, 4);
    double rate = new Sample(before, at(5)).rate("rx_drops");
    assertThat(rate).isEqualTo(0.8);
    assertThat(Numbers.decimal(rate)).isEqualTo("0.8");
    assertThat(Numbers.decimal(rate / 600)).isEqualTo("0.0013");
  }

  @Test
  void noTimeGivesNoRate() {
    Snapshot before = at(1);
    socket.add(Counter.RX_KERNEL_BYTES, 4);
    assertThat(new Sample(before, at(1)).rates()).isEmpty();
  }

  @Test
  void gaugesHaveNoRate() {
    Snapshot before = at(0);
    socket.set(Counter.RX_QUEUED_BYTES, 4);
    assertThat(new Sample(before, at(1)).rates())
        .containsKey("rx_bytes")
        .doesNotContainKey("rx_queued_bytes");
  }

  @Test
  void reusedSlotIsNotComparedWithItsPredecessor() {
    socket.add(Counter.RX_KERNEL_BYTES, 1_000);
    Snapshot before = at(0);
    socket.close();
    SteadyWriter.socket(stats, 1, Reason.NONE).add(Counter.RX_KERNEL_BYTES, 10);
    Sample sample = new Sample(before, at(2));
    assertThat(sample.rate(sample.snapshot().rows().get(0), "rx_bytes")).isEqualTo(5);
    assertThat(sample.rate("rx_bytes")).isEqualTo(5);
  }

  private Snapshot at(long seconds) {
    Snapshot now = stats.snapshot();
    return new Snapshot(
        now.process(),
        TimeUnit.SECONDS.toNanos(seconds),
        now.counters(),
        now.totals(),
        now.rows(),
        now.reasons());
  }
}
