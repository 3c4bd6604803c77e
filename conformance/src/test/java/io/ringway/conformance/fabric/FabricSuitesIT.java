package io.ringway.conformance.fabric;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;
import static org.junit.platform.engine.TestExecutionResult.Status.ABORTED;

import io.ringway.conformance.contract.OneJvm;
import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Effort;
import io.ringway.conformance.harness.FabricHosts;
import io.ringway.conformance.harness.FarJvm;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.NetworkNamespace;
import io.ringway.conformance.harness.ProcessStats;
import io.ringway.conformance.harness.Suite;
import io.ringway.conformance.harness.Suite.Outcome;
import io.ringway.conformance.harness.Variant;
import io.ringway.internal.stats.Counter;
import java.time.Duration;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/**
 * The suites over UCX. Between two JVMs, each end has its own namespace and its own worker. In one
 * JVM, which every contract can run in, each packet is sent through the second namespace and back.
 */
@Tag("slow")
class FabricSuitesIT {
  private static final Duration LIFETIME = Duration.ofMinutes(10);

  @TestFactory
  Stream<DynamicTest> twoHostsKeepTheContract() throws Exception {
    List<Outcome> outcomes =
        betweenTwoJvms(
            Variant.TWO_HOSTS.on(Jdk.last()),
            Variant.TWO_HOSTS.on(Jdk.first()),
            "contract",
            ".*Contract");
    List<Outcome> ran = outcomes.stream().filter(test -> test.status() != ABORTED).toList();
    List<String> leftOut =
        outcomes.stream().filter(test -> test.status() == ABORTED).map(Outcome::test).toList();
    String split =
        "%d ran, and those left to one JVM are as listed: %s"
            .formatted(
                ran.size(),
                leftOut.stream()
                    .flatMap(test -> OneJvm.reasonFor(test).stream())
                    .collect(groupingBy(reason -> reason, TreeMap::new, counting())));
    System.out.println(split);
    return Stream.concat(
        replay(ran, "two JVMs"), Stream.of(dynamicTest(split, () -> assertListed(leftOut))));
  }

  @TestFactory
  Stream<DynamicTest> twoHostsBehaveAsTheKernelDoes() throws Exception {
    Jvm near = differential(Variant.TWO_HOSTS, Jdk.first(), Effort.times(150, 600));
    Jvm far = Variant.TWO_HOSTS.besideTheJdk(Jdk.last()).set("upgrade.after", 40);
    return replay(betweenTwoJvms(near, far, "differential", ".*Property"), "two JVMs");
  }

  @TestFactory
  Stream<DynamicTest> oneJvmKeepsTheContract() throws Exception {
    return replay(inOneJvm(Variant.FABRIC.on(Jdk.last()), "contract", ".*Contract"), "one JVM");
  }

  @TestFactory
  Stream<DynamicTest> oneJvmBehavesAsTheKernelDoes() throws Exception {
    Jvm jvm = differential(Variant.FABRIC, Jdk.first(), Effort.times(150, 1_500));
    return replay(inOneJvm(jvm, "differential", ".*Property"), "one JVM");
  }

  private static Jvm differential(Variant variant, Jdk jdk, int tries) {
    return variant
        .besideTheJdk(jdk)
        .set("upgrade.after", 40)
        .option("-Dconformance.seed=" + Long.getLong("conformance.seed", 20_240_302))
        .option("-Djqwik.tries.default=" + tries);
  }

  private static List<Outcome> betweenTwoJvms(Jvm near, Jvm far, String suiteName, String classes)
      throws Exception {
    try (FabricHosts hosts = new FabricHosts()) {
      hosts.deliverAtOnce();
      hosts.onNear(near).lifetime(LIFETIME);
      try (Child farJvm = FarJvm.start(hosts.onFar(far).lifetime(LIFETIME), near);
          Child suite = Suite.start(near, "io.ringway.conformance." + suiteName, classes)) {
        List<Outcome> outcomes = Suite.outcomes(suite);
        assertSentOverTheCable(suite, hosts.near());
        assertSentOverTheCable(farJvm, hosts.far());
        return outcomes;
      }
    }
  }

  private static List<Outcome> inOneJvm(Jvm jvm, String suiteName, String classes)
      throws Exception {
    try (FabricHosts hosts = new FabricHosts()) {
      hosts.routeThroughFar();
      hosts.onNear(jvm).lifetime(LIFETIME);
      try (Child suite = Suite.start(jvm, "io.ringway.conformance." + suiteName, classes)) {
        List<Outcome> outcomes = Suite.outcomes(suite);
        assertThat(hosts.far().bytesSent(NetworkNamespace.VETH))
            .as("bytes that the other namespace sent back")
            .isGreaterThan(ProcessStats.of(suite).read().acceleratedBytes() / 4);
        return outcomes;
      }
    }
  }

  /** Bytes that were written and then reset never leave, so the cable may show fewer. */
  private static void assertSentOverTheCable(Child jvm, NetworkNamespace host) throws Exception {
    assertThat(ProcessStats.of(jvm).read().total(Counter.TX_ACCELERATED_BYTES))
        .as("accelerated bytes that the JVM sent")
        .isPositive()
        .isLessThan(2 * host.bytesSent(NetworkNamespace.VETH));
  }

  /** Nothing else was skipped, and no entry is stale. */
  private static void assertListed(List<String> leftOut) {
    assertThat(leftOut).allMatch(test -> OneJvm.reasonFor(test).isPresent());
    assertThat(Stream.of(OneJvm.values()).flatMap(reason -> reason.entries().stream()))
        .allMatch(entry -> leftOut.stream().anyMatch(test -> OneJvm.covers(entry, test)));
  }

  private static Stream<DynamicTest> replay(List<Outcome> outcomes, String where) {
    return outcomes.stream().map(outcome -> outcome.replay("fabric, " + where));
  }
}
