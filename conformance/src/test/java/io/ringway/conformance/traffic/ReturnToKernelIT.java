package io.ringway.conformance.traffic;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.ProcessStats;
import io.ringway.conformance.traffic.Peer.Style;
import io.ringway.internal.stats.Counter;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** With tiny rings and no memory for a backlog, busy connections change path all the time. */
@Tag("slow")
class ReturnToKernelIT {
  private static final int RETURNS = 300;

  @ParameterizedTest
  @CsvSource({
    "SELECTOR, BLOCKING, striding",
    "BLOCKING, BLOCKING, regular",
    "SELECTOR, SELECTOR, regular"
  })
  void everyByteKeepsItsPlaceThroughHundredsOfSwitches(Style server, Style client, String rq)
      throws Exception {
    try (Exchange exchange =
        new Exchange(
            starved(Jdk.first(), rq), server, starved(Jdk.last(), rq), client, "127.0.0.1")) {
      exchange.awaitRings();
      for (Child end : exchange.ends()) {
        ProcessStats stats = ProcessStats.of(end);
        Await.until(
            "the writers have gone back often",
            () -> {
              exchange.run(1 << 20);
              return stats.read().total(Counter.RING_KERNEL_RETURNS) > RETURNS;
            });
      }
      exchange.finish();
    }
  }

  /** A link's page takes 4 KiB and a grown lane 12 KiB, which leaves none for a backlog. */
  private static Jvm starved(Jdk jdk, String rq) {
    return Jvm.on(jdk)
        .ringway()
        .set("rq", rq)
        .set("rq.stride.count", 32)
        .set("rq.depth", 4)
        .set("cq.depth", 8)
        .set("memory.limit", Peer.CONNECTIONS * 16 + "k");
  }
}
