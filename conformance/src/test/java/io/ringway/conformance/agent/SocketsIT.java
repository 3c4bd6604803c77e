package io.ringway.conformance.agent;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.ProcessStats;
import io.ringway.conformance.harness.Variant;
import io.ringway.internal.stats.parser.Snapshot;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** With the agent, java.net sockets must tell the same story as on the plain JDK. */
class SocketsIT {
  private record Run(List<String> transcript, Snapshot stats) {}

  @ParameterizedTest
  @MethodSource("io.ringway.conformance.harness.Jdk#all")
  void socketsBehaveAsTheJdksOnTheKernelAndOnRings(Jdk jdk) throws Exception {
    List<String> expected = plainTranscript(Jvm.on(jdk));

    Run kernel = run(Variant.KERNEL.withAgentOn(jdk));
    assertThat(kernel.transcript()).containsExactlyElementsOf(expected);
    assertThat(kernel.stats().trafficBytes()).isGreaterThan(2L * SocketScenarios.BULK_BYTES);
    assertThat(kernel.stats().acceleratedBytes()).isZero();

    assertOnRings(run(Variant.STRIDING.withAgentOn(jdk)), expected);
  }

  @Test
  @Tag("slow")
  void theJdksOwnAssertionsHoldOnRings() throws Exception {
    assertOnRings(
        run(Variant.STRIDING.withAgentOn(Jdk.last()).option("-esa")),
        plainTranscript(Jvm.on(Jdk.last()).option("-esa")));
  }

  @Test
  @Tag("slow")
  void theSettingLeavesSocketsToTheJdk() throws Exception {
    Run off = run(Jvm.on(Jdk.first()).agent().set("upgrade", "eager").set("sockets", false));

    assertThat(off.transcript()).containsExactlyElementsOf(plainTranscript(Jvm.on(Jdk.first())));
    assertThat(off.stats().acceleratedBytes()).isZero();
  }

  private static void assertOnRings(Run rings, List<String> expected) {
    assertThat(rings.transcript()).containsExactlyElementsOf(expected);
    assertThat(rings.stats().acceleratedBytes())
        .isGreaterThan(2L * SocketScenarios.BULK_BYTES)
        .isGreaterThan(rings.stats().trafficBytes() / 100 * 99);
  }

  private static List<String> plainTranscript(Jvm jvm) throws Exception {
    try (Child plain = jvm.start(SocketScenarios.class)) {
      return transcriptOf(plain);
    }
  }

  private static Run run(Jvm jvm) throws Exception {
    try (Child child = jvm.start(SocketScenarios.class)) {
      return new Run(transcriptOf(child), ProcessStats.of(child).read());
    }
  }

  private static List<String> transcriptOf(Child child) throws Exception {
    List<String> lines = new ArrayList<>();
    for (String line = child.nextLine(); !line.equals("end"); line = child.nextLine()) {
      lines.add(line);
    }
    return lines;
  }
}
