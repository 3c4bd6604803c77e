package io.ringway.frameworks;

import static io.ringway.frameworks.VirtualThreadsProgram.CONNECTIONS;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("slow")
class VirtualThreadsIT {
  /** With a single carrier, one pinned reader would stop all the others. */
  @ParameterizedTest
  @MethodSource("io.ringway.conformance.harness.Jdk#withVirtualThreads")
  void tenThousandBlockedReadersPinNoCarrierAndAllWake(Jdk jdk) throws Exception {
    Jvm oneCarrier =
        jvm(jdk)
            .option("-Djdk.virtualThreadScheduler.parallelism=1")
            .option("-Djdk.virtualThreadScheduler.maxPoolSize=1");
    try (Child server = oneCarrier.start(VirtualThreadsProgram.class);
        Child client = jvm(jdk).start(VirtualThreadsProgram.class, server.nextLine())) {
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
  private static Jvm jvm(Jdk jdk) throws IOException {
    return Launcher.on(jdk).set("memory.limit", "16g");
  }
}
