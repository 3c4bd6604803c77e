package io.ringway.conformance.xdp;

import static io.ringway.conformance.xdp.Cable.FAR;
import static io.ringway.conformance.xdp.Cable.NEAR;
import static io.ringway.conformance.xdp.Host.ask;
import static io.ringway.conformance.xdp.Host.tell;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.ProcessStats;
import io.ringway.internal.stats.Counter;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;

/** Ringway at the near end of a cable, and a plain JVM at the far one. */
abstract class BothEnds {
  static final String ANY = "0.0.0.0";
  static final String GROUP = "239.7.7.7";
  static final int DEPTH = 256;

  Cable cable;
  Child near;
  Child far;
  ProcessStats stats;

  /** Both ends have a channel "main" on port 7000, and know each other's MAC address. */
  void start(int queues) throws Exception {
    start(queues, DEPTH);
  }

  void start(int queues, int depth) throws Exception {
    cable = Cable.lay(queues);
    far = cable.startKernelPeer();
    near =
        cable
            .ringway(queues == 1 ? Jdk.first() : Jdk.last())
            .set("xdp.depth", depth)
            .lifetime(Duration.ofMinutes(2))
            .start(Host.class);
    tell(near, "bind main", ANY, 7000);
    tell(far, "bind main", FAR, 7000);
    assertThat(cable.hasProgram()).as(near.standardError()).isTrue();
    stats = ProcessStats.of(near);
    tell(near, "send main", FAR, 7000, 1, 8);
    assertThat(ask(far, "receive main 1")).isEqualTo("8 from " + NEAR + ":7000");
  }

  @AfterEach
  void stop() throws Exception {
    for (AutoCloseable started : new AutoCloseable[] {near, far, cable}) {
      if (started != null) {
        started.close();
      }
    }
  }

  long total(Counter counter) throws Exception {
    return stats.read().total(counter);
  }
}
