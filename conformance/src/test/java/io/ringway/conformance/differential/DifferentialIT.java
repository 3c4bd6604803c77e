package io.ringway.conformance.differential;

import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Effort;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.NetworkNamespace;
import io.ringway.conformance.harness.Suite;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class DifferentialIT {
  /** Another seed explores other sequences: {@code -Dconformance.seed=N}. */
  private static final long SEED = Long.getLong(Seeded.PROPERTY, 20_240_229);

  @TestFactory
  Stream<DynamicTest> stridingRingsBehaveAsTheKernelDoes() throws Exception {
    return run(Jdk.first(), "striding", SEED);
  }

  @TestFactory
  Stream<DynamicTest> regularRingsBehaveAsTheKernelDoes() throws Exception {
    return run(Jdk.last(), "regular", SEED + 1);
  }

  private static Stream<DynamicTest> run(Jdk jdk, String rq, long seed) throws Exception {
    Jvm jvm =
        Jvm.on(jdk)
            .ringwayOnClassPath()
            .set("rq", rq)
            .set("upgrade.after", SameOutcomeProperty.UPGRADE_AFTER)
            .option("-D" + Seeded.PROPERTY + "=" + seed)
            .option("-Djqwik.tries.default=" + Effort.times(200, 1_500))
            .lifetime(Duration.ofMinutes(10));
    try (NetworkNamespace network = NetworkNamespace.create()) {
      // Pacing and a small window hold packets for a timer, and the JDK would not repeat itself.
      network.run("sh", "-c", "ip route replace local 127.0.0.1 dev lo initcwnd 500 quickack 1");
      network.run("sh", "-c", "echo reno >/proc/sys/net/ipv4/tcp_congestion_control");
      try (Child suite =
          Suite.start(jvm.in(network), DifferentialIT.class.getPackageName(), ".*Property")) {
        return Suite.outcomes(suite).stream().map(outcome -> outcome.replay(rq + " on " + jdk));
      }
    }
  }
}
