package io.ringway.conformance.hardened;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.hardened.Node.Pair;
import io.ringway.conformance.harness.Jars;
import io.ringway.conformance.harness.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HardenedIT {
  @TempDir Path folder;

  @Test
  void ringsNeedNoCapabilityNoKnownUserAndNoFolderThatIsWritableAndExecutable() throws Exception {
    try (Node node = new Node(folder)) {
      Jvm noTemp = node.contain(Node.accelerated(), node.serverNetwork, true);
      Jvm noexecTemp =
          node.contain(Node.accelerated(), node.clientNetwork, true)
              .option("-Djava.io.tmpdir=/run/noexec");
      try (Pair pair = Node.talk(noTemp, noexecTemp)) {
        long jvm =
            ProcessHandle.of(pair.client().pid()).orElseThrow().children().toList().get(0).pid();
        assertThat(Path.of("/proc/" + jvm + "/status"))
            .content()
            .contains("Uid:\t" + Node.UID, "CapPrm:\t0000000000000000", "NoNewPrivs:\t1");
        assertThat(Path.of("/proc/" + jvm + "/mountinfo"))
            .content()
            .containsPattern(" / ro[, ]")
            .containsPattern(" /dev/shm .*noexec.*size=65536k");
        pair.finish();
      }
      assertThat(node.rendezvous).isEmptyDirectory();
    }
  }

  /** The spin is so long that, where there is one, it fills the whole wait and leaves no sleep. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void aWaitSpinsOnlyWithSeveralProcessors(int processors) throws Exception {
    try (Node node = new Node(folder)) {
      Jvm client =
          node.contain(Node.accelerated(), node.clientNetwork, true)
              .option("-XX:ActiveProcessorCount=" + processors)
              .set("profile", "latency")
              .set("spin", "10s");
      try (Pair pair =
          Node.talk(node.contain(Node.accelerated(), node.serverNetwork, true), client)) {
        long sleeps = Long.parseLong(pair.client().ask("idle"));
        assertThat(sleeps > 0).as("%d sleeps", sleeps).isEqualTo(processors == 1);
      }
    }
  }

  /** No counter shows the spins of a writer or of the fabric, so this reads the sources. */
  @Test
  void everyClassThatSpinsAsksForTheProcessors() throws IOException {
    List<Path> spinning = new ArrayList<>();
    for (String module : List.of("accel-runtime", "socket-shim")) {
      try (Stream<Path> files = Files.walk(Jars.built(module + "/src/main/java"))) {
        for (Path file : files.filter(Files::isRegularFile).toList()) {
          if (Files.readString(file).contains("onSpinWait")) {
            spinning.add(file);
          }
        }
      }
    }
    assertThat(spinning)
        .isNotEmpty()
        .allSatisfy(
            file ->
                assertThat(file).content().containsAnyOf("canSpin()", "hasSeveralProcessors()"));
  }
}
