package io.ringway.internal.stats.report;

import static io.ringway.internal.stats.Samples.socket;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.Scope;
import io.ringway.internal.stats.writer.Slot;
import io.ringway.internal.stats.writer.SocketSlot;
import io.ringway.internal.stats.writer.Stats;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ExitReportTest {
  private final Stats stats = Stats.inMemory(16);

  @Test
  void backPressureAndPlainPeersAreHealthy() {
    SocketSlot socket = socket(stats, Reason.PLAIN_PEER);
    socket.add(Counter.TX_WOULD_BLOCK, 1_000);
    stats.openRing(socket, "striding").add(Counter.RING_BACKLOG_BYTES, 1 << 20);
    assertThat(ExitReport.render(stats.snapshot(), false, Map.of("ringway.spin", "0"))).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(Anomaly.class)
  void eachAnomalyIsReportedWithCountPlaceAndSettingWhetherOpenOrClosed(Anomaly anomaly) {
    boolean pool = anomaly.counter().scope() == Scope.POOL;
    Slot slot = pool ? stats.openPool("rings", "ringway.memory.limit") : ring();
    slot.add(anomaly.counter(), 123_456);
    String place =
        pool
            ? "123456 in pool 'rings'"
            : "123456 in the striding ring of tcp 127.0.0.1:7000 with 127.0.0.1:41000";
    assertThat(report())
        .startsWith("Ringway exit report")
        .contains(anomaly.title() + ": 123456", place, "ringway.")
        .doesNotContain("(closed)", "Totals");
    slot.close();
    assertThat(report()).contains(anomaly.title() + ": 123456", place, "(closed)");
  }

  @Test
  void dropsAreOneExactTotalHoweverManyRingsHaveClosed() {
    for (int i = 0; i < 1_000; i++) {
      Slot ring = ring();
      ring.add(Counter.RING_OUT_OF_BUFFER_DROPS, 2);
      ring.close();
    }
    ring().add(Counter.RING_SOFTWARE_DROPS, 5);
    assertThat(report())
        .contains(
            "Dropped datagrams: 2005 in total",
            "Out-of-buffer drops: 2000",
            "1980 in other rings",
            "Software drops: 5",
            "ringway.rq.depth");
    assertThat(report().lines()).hasSizeLessThan(20);
  }

  @Test
  void fullReportAddsTotalsPoolsReasonsAndSettings() {
    SocketSlot socket = socket(stats, Reason.PLAIN_PEER);
    socket.add(Counter.TX_KERNEL_BYTES, 2_048);
    socket.close();
    stats.openPool("rings", "ringway.memory.limit").set(Counter.POOL_SIZE, 1 << 20);
    assertThat(
            ExitReport.render(stats.snapshot(), true, Map.of("ringway.log.file", "a\033[2J\nb"))
                .orElseThrow())
        .contains(
            "No anomalies.",
            "tx_bytes: 2048",
            "rings: size 1.0 MiB",
            "plain_peer: 1 socket, 2.0 KiB",
            Reason.PLAIN_PEER.advice(),
            "ringway.log.file=a?[2J?b");
  }

  private Slot ring() {
    SocketSlot owner = socket(stats, Reason.NONE);
    Slot ring = stats.openRing(owner, "striding");
    owner.close();
    return ring;
  }

  private String report() {
    return ExitReport.render(stats.snapshot(), false, Map.of()).orElseThrow();
  }
}
