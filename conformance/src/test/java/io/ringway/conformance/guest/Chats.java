package io.ringway.conformance.guest;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Jars;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.ProcessStats;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Scope;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Starts and questions a child that takes {@link Chat}'s commands. */
final class Chats {
  static final String JDKS = "io.ringway.conformance.harness.Jdk#all";
  static final String JDK_PROVIDER = "sun.nio.ch.EPollSelectorProvider";
  static final String PROVIDER_KEY = "java.nio.channels.spi.SelectorProvider";

  private Chats() {}

  static Jvm withAgent(Jdk jdk) {
    return withAgent(jdk, Jars.ringway());
  }

  static Jvm withAgent(Jdk jdk, Path jar) {
    return Jvm.on(jdk).option("-javaagent:" + jar, "--enable-native-access=ALL-UNNAMED");
  }

  static void run(Child child, String... commands) throws Exception {
    for (String command : commands) {
      String answer = child.ask(command);
      assertThat(answer).as("%s: %s", command, child.standardError()).isEqualTo("done");
    }
  }

  static void runEveryKind(Child child) throws Exception {
    run(child, "tcp", "socket", "udp", "pipe");
  }

  /** Repeats the command until that many sockets of the process have read from a ring. */
  static void runUntilOnRings(Child child, String command, int sockets) throws Exception {
    run(child, command);
    ProcessStats stats = ProcessStats.of(child);
    Await.until(
        command + " runs on rings",
        () -> {
          run(child, command);
          return socketsOnRings(stats) >= sockets;
        });
    run(child, command);
  }

  static long socketsOnRings(ProcessStats stats) throws IOException {
    return stats.read().openRows(Scope.SOCKET).stream()
        .filter(row -> row.get(Counter.RX_ACCELERATED_BYTES) > 0)
        .count();
  }

  /** Ends the child, and returns its standard error without the JVM's own warnings. */
  static List<String> lastWords(Child child) throws Exception {
    assertThat(child.finish()).isEmpty();
    return child.standardError().lines().filter(line -> !line.startsWith("WARNING: ")).toList();
  }
}
