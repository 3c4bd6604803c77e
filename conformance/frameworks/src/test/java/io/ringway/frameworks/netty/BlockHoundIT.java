package io.ringway.frameworks.netty;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Jars;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.ProcessStats;
import io.ringway.frameworks.Launcher;
import io.ringway.frameworks.Traffic;
import io.ringway.internal.stats.parser.Row;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import reactor.blockhound.BlockHound;

@Tag("slow")
class BlockHoundIT {
  @Test
  void flagsNothingOnNettysEventLoops() throws Exception {
    assertNothingIsFlagged(Launcher.on(Jdk.first()));
  }

  @Test
  void flagsNothingWithEagerUpgradesOnTheLastJdk() throws Exception {
    assertNothingIsFlagged(Launcher.on(Jdk.last()).set("upgrade", "eager"));
  }

  @Test
  @Timeout(value = 1, unit = TimeUnit.MINUTES)
  void stillInstallsFromAClassLoaderBelowRingways() throws Exception {
    Process process =
        new ProcessBuilder(
                Jars.built("bin/ringway").toString(),
                Jdk.first().java().toString(),
                "-cp",
                origin(NestedBlockHoundProgram.class),
                NestedBlockHoundProgram.class.getName(),
                origin(BlockHound.class))
            .redirectErrorStream(true)
            .start();
    try {
      int status = process.waitFor();
      assertThat(process.inputReader().lines())
          .contains("reactor.blockhound.integration.LoggingIntegration")
          .noneMatch(line -> line.contains("Error"));
      assertThat(status).isZero();
    } finally {
      process.destroyForcibly();
    }
  }

  private static void assertNothingIsFlagged(Jvm jvm) throws Exception {
    jvm.option("-XX:+AllowRedefinitionToAddDeleteMethods", "-Djdk.attach.allowAttachSelf");
    try (Child child = jvm.start(BlockHoundProgram.class)) {
      child.ask("echo");
      Traffic.repeatUntil(
          Traffic.Round::bypassedTheKernel, () -> Long.parseLong(child.ask("echo")), child);
      assertThat(ProcessStats.of(child).connections())
          .filteredOn(row -> row.path().equals("shm"))
          .extracting(Row::protocol)
          .contains("tcp", "udp");
      child.ask("crowd");
      assertThat(child.ask("flagged")).as(child.standardError()).isEqualTo("0");

      child.ask("block");
      assertThat(child.ask("flagged")).as("BlockHound was watching").isEqualTo("1");
      child.finish();
    }
  }

  private static String origin(Class<?> type) throws Exception {
    return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI()).toString();
  }
}
