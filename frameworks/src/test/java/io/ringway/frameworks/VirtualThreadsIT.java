package io.ringway.frameworks;

import static io.ringway.frameworks.VirtualThreadsProgram.CONNECTIONS;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.Prerequisite;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class VirtualThreadsIT {
  /** With a single carrier, one pinned reader would stop all the others. */
  @Test
  void tenThousandBlockedReadersPinNoCarrierAndAllWake() throws Exception {
    Jvm oneCarrier =
        jvm()
            .option("-Djdk.virtualThreadScheduler.parallelism=1")
            .option("-Djdk.virtualThreadScheduler.maxPoolSize=1");
    try (Child server = oneCarrier.start(VirtualThreadsProgram.class);
        Child client = jvm().start(VirtualThreadsProgram.class, server.nextLine())) {
      server.ask("accept");
      Traffic.repeatUntil(
          Traffic.Round::bypassedTheKernel,
          () -> {
            assertThat(server.ask("parked")).asInt().isEqualTo(CONNECTIONS);
            return Long.parseLong(client.ask("wake"));
          },
          server,
          client);
      client.finish();
      server.finish();
    }
  }

  /** The default memory limit depends on the machine. Idle rings touch little of theirs. */
  private static Jvm jvm() throws IOException {
    for (Jdk jdk : Jdk.all()) {
      if (Files.readString(jdk.home().resolve("release")).contains("JAVA_VERSION=\"25")) {
        return Launcher.on(jdk).set("memory.limit", "16g");
      }
    }
    throw Prerequisite.missing("JDK 25 in TEST_JDKS");
  }
}
