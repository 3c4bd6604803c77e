package io.ringway.conformance.fabric;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Effort;
import io.ringway.conformance.harness.FabricHosts;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.NetworkNamespace;
import io.ringway.conformance.harness.ProcessStats;
import io.ringway.conformance.harness.Suite;
import io.ringway.conformance.harness.Variant;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/** The suites that hold both ends in one JVM, with every packet sent through a second namespace. */
@Tag("slow")
class FabricSuitesIT {
  @TestFactory
  Stream<DynamicTest> theFabricKeepsTheContract() throws Exception {
    return run(Variant.FABRIC.on(Jdk.last()), "contract", ".*Contract");
  }

  @TestFactory
  Stream<DynamicTest> theFabricBehavesAsTheKernelDoes() throws Exception {
    Jvm jvm =
        Variant.FABRIC
            .besideTheJdk(Jdk.first())
            .set("upgrade.after", 40)
            .option("-Dconformance.seed=" + Long.getLong("conformance.seed", 20_240_302))
            .option("-Djqwik.tries.default=" + Effort.times(150, 1_500));
    return run(jvm, "differential", ".*Property");
  }

  private static Stream<DynamicTest> run(Jvm jvm, String suiteName, String classes)
      throws Exception {
    try (FabricHosts hosts = new FabricHosts()) {
      hosts.routeThroughFar();
      hosts.onNear(jvm).lifetime(Duration.ofMinutes(10));
      try (Child suite = Suite.start(jvm, "io.ringway.conformance." + suiteName, classes)) {
        List<Suite.Outcome> outcomes = Suite.outcomes(suite);
        assertThat(hosts.far().bytesSent(NetworkNamespace.VETH))
            .as("bytes that the other namespace sent back")
            .isGreaterThan(ProcessStats.of(suite).read().acceleratedBytes() / 4);
        return outcomes.stream().map(outcome -> outcome.replay("fabric"));
      }
    }
  }
}
