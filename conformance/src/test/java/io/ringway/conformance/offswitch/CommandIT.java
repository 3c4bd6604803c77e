package io.ringway.conformance.offswitch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringway.conformance.harness.Acceleration;
import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Command;
import io.ringway.conformance.harness.Jars;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.ProcessStats;
import io.ringway.internal.stats.Counter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class CommandIT extends Parties {
  @Test
  @Tag("smoke")
  void offShowsInExplainAndInTheExitReport() throws Exception {
    Party server = listening(Jvm.on(Jdk.first()));
    Party client = start(Jvm.on(Jdk.last()).ringway(), StreamNode.class);
    client.ask("connect CHANNEL", LOOPBACK, server.ask("listen CHANNEL", LOOPBACK));
    server.ask("accept");
    server.awaitAccelerated(0, "shm");

    assertThat(stats("acceleration off", server))
        .isEqualTo(title(server) + " has acceleration off.");
    server.awaitKernel(0, OFF);
    client.awaitKernel(0, PEER_OFF);
    for (Party end : List.of(server, client)) {
      end.ask("ENDING 0");
    }
    assertThat(stats("explain", server))
        .contains("Its acceleration is switched off.", "acceleration_off: 1 socket");
    for (Party end : List.of(server, client)) {
      end.ask("input 0");
      end.child().finish();
    }
    assertThat(server.child().standardError())
        .contains("Ringway exit report", "Acceleration was switched off");
    assertThat(client.child().standardError()).doesNotContain("Ringway");
  }

  @Test
  void withNoWordItShowsTheStateAndLeavesNoFile() throws Exception {
    Party idle = listening(Jvm.on(Jdk.last()));
    assertThat(stats("acceleration", idle)).endsWith("has acceleration on.");
    stats("acceleration off", idle);
    assertThat(stats("acceleration", idle)).endsWith("has acceleration off.");
    assertThat(stats("acceleration off", idle)).endsWith("has acceleration off.");
    assertThat(stats("list", idle)).containsPattern(idle.child().pid() + " +off ");
    assertThat(stats("explain --format json", idle)).contains("\"acceleration\":\"off\"");
    assertThat(stats("acceleration on", idle)).endsWith("has acceleration on.");

    assertThat(idle.child().statsFolder().toFile().list()).hasSize(1);
    assertThat(Path.of("/proc/" + idle.child().pid() + "/maps")).content().doesNotContain("jffi");
    idle.child().finish();
    assertThat(idle.child().standardError()).doesNotContain("Ringway");
  }

  @Test
  void allSwitchesEveryProcessThatAnswersAndNamesTheRest() throws Exception {
    Party stopped = listening(Jvm.on(Jdk.first()));
    Party running = listening(Jvm.on(Jdk.last()));
    assertThatThrownBy(() -> stats("acceleration off", stopped, running))
        .hasMessageContaining("several processes are live");
    assertThatThrownBy(() -> stats("acceleration off --all --pid 1", running))
        .hasMessageContaining("--all cannot go with --pid");
    stopped.child().signal("STOP");

    assertThatThrownBy(() -> stats("acceleration off --all", stopped, running))
        .hasMessageContaining(title(running) + " has acceleration off.")
        .hasMessageContaining(title(stopped) + " has not answered");
    assertThat(Acceleration.requestOf(stopped.child())).doesNotExist();
    stopped.child().signal("CONT");
    assertThat(stats("acceleration --all", stopped, running).lines())
        .containsExactly(
            title(stopped) + " has acceleration on.", title(running) + " has acceleration off.");

    stopped.child().kill();
    assertThat(stats("acceleration on --all", stopped, running))
        .isEqualTo(title(running) + " has acceleration on.");
    assertThatThrownBy(() -> stats("acceleration off --pid " + stopped.child().pid(), stopped))
        .hasMessageEndingWith("is dead");
  }

  @Test
  void aProcessHeedsOnlyItsOwnUsersRequestWhichRootCanMake() throws Exception {
    Party other = listening(Jvm.on(Jdk.first()).asUser(4242));
    Acceleration.ask(other.child(), false);
    Await.until("the request is seen", () -> !Files.exists(Acceleration.requestOf(other.child())));
    ProcessStats stats = ProcessStats.of(other.child());
    long beat = stats.read().process().heartbeatMillis();
    Await.until("it would have acted", () -> stats.read().process().heartbeatMillis() != beat);
    assertThat(other.total(Counter.ACCELERATION_ENABLED)).isOne();

    assertThat(stats("acceleration off", other)).isEqualTo(title(other) + " has acceleration off.");
    assertThat(other.total(Counter.ACCELERATION_ENABLED)).isZero();
  }

  private Party listening(Jvm jvm) throws Exception {
    Party party = start(jvm.ringway(), StreamNode.class);
    party.ask("listen", StreamNode.SELECTOR, LOOPBACK);
    return party;
  }

  private static String title(Party party) {
    return "pid " + party.child().pid() + " (" + StreamNode.class.getName() + ")";
  }

  private static String stats(String words, Party... parties) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Jdk.first().java().toString(),
                "-XX:TieredStopAtLevel=1",
                "-jar",
                Jars.statsReader().toString()));
    command.addAll(List.of(words.split(" ")));
    for (Party party : parties) {
      command.addAll(List.of("--dir", party.child().statsFolder().toString()));
    }
    return Command.run(command);
  }
}
