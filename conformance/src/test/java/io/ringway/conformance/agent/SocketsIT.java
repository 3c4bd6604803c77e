package io.ringway.conformance.agent;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Jars;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.internal.stats.parser.SegmentFile;
import io.ringway.internal.stats.parser.Snapshot;
import io.ringway.internal.stats.parser.StatsFolder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** With ringway.sockets=true, java.net sockets must tell the same story as on the plain JDK. */
class SocketsIT {
  private record Run(List<String> transcript, Snapshot stats) {}

  @ParameterizedTest
  @MethodSource("io.ringway.conformance.harness.Jdk#all")
  void socketsBehaveAsTheJdksOnTheKernelAndOnRings(Jdk jdk) throws Exception {
    List<String> expected;
    try (Child plain = Jvm.on(jdk).start(SocketScenarios.class)) {
      expected = transcriptOf(plain);
    }

    Run kernel = runWithAgent(jdk, "off");
    assertThat(kernel.transcript()).containsExactlyElementsOf(expected);
    assertThat(kernel.stats().trafficBytes()).isGreaterThan(2L * SocketScenarios.BULK_BYTES);
    assertThat(kernel.stats().acceleratedBytes()).isZero();

    Run rings = runWithAgent(jdk, "eager");
    assertThat(rings.transcript()).containsExactlyElementsOf(expected);
    assertThat(rings.stats().acceleratedBytes())
        .isGreaterThan(rings.stats().trafficBytes() / 100 * 99);
  }

  private static Run runWithAgent(Jdk jdk, String upgrade) throws Exception {
    Jvm jvm = Jvm.on(jdk).option("-javaagent:" + Jars.ringway()).set("sockets", true);
    try (Child child = jvm.set("upgrade", upgrade).start(SocketScenarios.class)) {
      List<String> transcript = transcriptOf(child);
      Path segment = new StatsFolder(child.statsFolder()).files().get(0);
      return new Run(transcript, SegmentFile.open(segment).read());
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
