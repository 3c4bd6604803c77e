package io.ringway.conformance.netty;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.NetworkNamespace;
import io.ringway.conformance.harness.PrivateLoopback;
import io.ringway.conformance.harness.ProcessStats;
import io.ringway.conformance.harness.Suite;
import io.ringway.conformance.harness.Suite.Outcome;
import io.ringway.conformance.harness.Variant;
import io.ringway.internal.stats.parser.Snapshot;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.platform.engine.TestExecutionResult.Status;

class NettySuiteIT {
  private static final String PACKAGE = "io.netty.testsuite.transport";

  /**
   * Left out on every provider alike: SCTP and UDT are no part of NIO's TCP and UDP, traffic
   * shaping is timed, and the connection attempts aim at another host.
   */
  private static final String CLASSES =
      "(?!.*(sctp|udt|TrafficShaping|SocketConnectionAttempt)).*Test";

  /**
   * Races with the timer of Netty's own scaler, which may suspend the executor again before the
   * test looks. It fails so on DefaultEventLoop too, which uses no provider.
   */
  private static final String RACY = "testSubmittingTaskWakesUpSuspendedExecutor";

  /** The classes about a stream's bytes and its end, which take seconds instead of minutes. */
  private static final String STREAM_CLASSES =
      ".*Socket(Echo|AutoRead|CancelWrite|ConditionalWritability|FileRegion|HalfClosed|Rst|ShutdownOutputBy.*)Test";

  /** The classes that take their transport from {@link EpollTransport}, and its own. */
  private static final String EPOLL_CLASSES =
      "(?!.*(sctp|udt|TrafficShaping|SocketConnectionAttempt|SslLargeCertificate))"
          + ".*(\\.(Socket|ServerSocket|Composite|WriteBefore)\\w*Test|OnEpoll)";

  /** How a test fails, with or without Ringway, if it needs Netty's OpenSSL binding. */
  private static final String NO_OPENSSL = "NoClassDefFoundError: io/netty/internal/tcnative/";

  /** Less than the echo tests move, so it shows that the stats saw the transport at all. */
  private static final long LEAST_EPOLL_BYTES = 16 << 20;

  @TestFactory
  Stream<DynamicTest> theStreamTestsPassOnRings() throws Exception {
    Jvm jvm = Variant.STRIDING.on(Jdk.last());
    // These connect only to their own listeners, so the host's loopback will do as well.
    PrivateLoopback.prefix().ifPresent(jvm::prefix);
    return run(Variant.STRIDING, jvm, STREAM_CLASSES).stream()
        .map(outcome -> outcome.replay("striding"));
  }

  /** The JDK's run says which tests can pass here: some need OpenSSL or a multicast interface. */
  @TestFactory
  @Tag("slow")
  Stream<DynamicTest> everyTestThatPassesOnTheJdkPassesOnRings() throws Exception {
    List<String> expected = passed(runAll(Variant.JDK));
    List<Outcome> onRings =
        runAll(Variant.STRIDING).stream()
            .filter(outcome -> expected.contains(outcome.test()))
            .toList();

    assertThat(expected).hasSizeGreaterThan(230);
    assertThat(onRings).extracting(Outcome::test).containsExactlyInAnyOrderElementsOf(expected);
    return onRings.stream().map(outcome -> outcome.replay("striding"));
  }

  @TestFactory
  Stream<DynamicTest> theStreamTestsPassOnEpollOverRings() throws Exception {
    return runOnEpoll(Jdk.last(), STREAM_CLASSES);
  }

  @TestFactory
  @Tag("slow")
  Stream<DynamicTest> everyTcpTestPassesOnEpollOverRings() throws Exception {
    return runOnEpoll(Jdk.first(), EPOLL_CLASSES);
  }

  /** {@code -Dconformance.variant=JDK} shows what the same tests do without Ringway. */
  private static Stream<DynamicTest> runOnEpoll(Jdk jdk, String classes) throws Exception {
    Variant variant = Variant.chosen().orElse(Variant.STRIDING);
    Jvm jvm = variant.withAgentOn(jdk).lifetime(Duration.ofMinutes(10));
    PrivateLoopback.prefix().ifPresent(jvm::prefix);
    String packages = PACKAGE + "," + NettySuiteIT.class.getPackageName();
    try (Child suite = Suite.startAfter(EpollTransport.class, jvm, packages, classes)) {
      Stream<DynamicTest> tests =
          Suite.outcomes(suite).stream()
              .filter(outcome -> !outcome.test().contains(RACY))
              .filter(outcome -> !outcome.detail().contains(NO_OPENSSL))
              .map(outcome -> outcome.replay("epoll, " + variant));
      if (!variant.usesRings()) {
        return tests;
      }
      Snapshot stats = ProcessStats.of(suite).read();
      DynamicTest proof =
          DynamicTest.dynamicTest(
              "epoll's bytes took rings",
              () ->
                  assertThat(stats.acceleratedBytes())
                      .isGreaterThan(LEAST_EPOLL_BYTES)
                      .isGreaterThan(stats.trafficBytes() * 9 / 10));
      return Stream.concat(tests, Stream.of(proof));
    }
  }

  private static List<String> passed(List<Outcome> outcomes) {
    return outcomes.stream()
        .filter(outcome -> outcome.status() == Status.SUCCESSFUL)
        .map(Outcome::test)
        .filter(test -> !test.contains(RACY))
        .toList();
  }

  /** In a private network, whatever a test sends stays on its loopback device. */
  private static List<Outcome> runAll(Variant variant) throws Exception {
    try (NetworkNamespace network = NetworkNamespace.create()) {
      return run(variant, variant.on(Jdk.first()).in(network), CLASSES);
    }
  }

  private static List<Outcome> run(Variant variant, Jvm jvm, String classes) throws Exception {
    try (Child suite = Suite.start(jvm.lifetime(Duration.ofMinutes(10)), PACKAGE, classes)) {
      List<Outcome> outcomes = Suite.outcomes(suite);
      if (variant.usesRings()) {
        Snapshot stats = ProcessStats.of(suite).read();
        assertThat(stats.acceleratedBytes()).isGreaterThan(stats.trafficBytes() * 9 / 10);
      }
      return outcomes;
    }
  }
}
