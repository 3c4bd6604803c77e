package io.ringway.conformance.differential;

import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Effort;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.PrivateLoopback;
import io.ringway.conformance.harness.Suite;
import io.ringway.conformance.harness.Variant;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

class DifferentialIT {
  /** Another seed explores other sequences: {@code -Dconformance.seed=N}. */
  static final long SEED = Long.getLong(Seeded.PROPERTY, 20_240_229);

  private static final int QUICK_TRIES = 200;

  @TestFactory
  Stream<DynamicTest> stridingRingsBehaveAsTheKernelDoes() throws Exception {
    return run(Jdk.first(), Variant.STRIDING, SEED);
  }

  @TestFactory
  Stream<DynamicTest> regularRingsBehaveAsTheKernelDoes() throws Exception {
    return run(Jdk.last(), Variant.REGULAR, SEED + 1);
  }

  @TestFactory
  @Tag("slow")
  Stream<DynamicTest> ringsBehaveAsTheKernelDoesWithSmallBuffers() throws Exception {
    return run(Jdk.first(), Variant.SMALL_BUFFERS, SEED + 3);
  }

  /** Keeps the way of a user who can have no network of their own in working order. */
  @TestFactory
  @Tag("slow")
  Stream<DynamicTest> ringsBehaveAsTheKernelDoesOnTheHostsLoopback() throws Exception {
    Jvm jvm = PromptTcp.enableIn(jvm(Jdk.last(), Variant.STRIDING, SEED + 2, QUICK_TRIES));
    return outcomes(jvm, "the host's loopback");
  }

  private static Stream<DynamicTest> run(Jdk jdk, Variant variant, long seed) throws Exception {
    Jvm jvm = jvm(jdk, variant, seed, Effort.times(QUICK_TRIES, 1_500));
    promptNetwork().ifPresentOrElse(jvm::prefix, () -> PromptTcp.enableIn(jvm));
    return outcomes(jvm, variant + " on " + jdk);
  }

  /** Pacing and a small window hold packets for a timer, and the JDK would not repeat itself. */
  static Optional<List<String>> promptNetwork() {
    return PrivateLoopback.prefix(
        "ip route replace local 127.0.0.1 dev lo initcwnd 500 quickack 1",
        "echo reno >/proc/sys/net/ipv4/tcp_congestion_control");
  }

  private static Jvm jvm(Jdk jdk, Variant variant, long seed, int tries) {
    return variant
        .besideTheJdk(jdk)
        .set("upgrade.after", SameOutcomeProperty.UPGRADE_AFTER)
        .option("-D" + Seeded.PROPERTY + "=" + seed)
        .option("-Djqwik.tries.default=" + tries)
        .lifetime(Duration.ofMinutes(10));
  }

  private static Stream<DynamicTest> outcomes(Jvm jvm, String where) throws Exception {
    try (Child suite = Suite.start(jvm, DifferentialIT.class.getPackageName(), ".*Property")) {
      return Suite.outcomes(suite).stream().map(outcome -> outcome.replay(where));
    }
  }
}
