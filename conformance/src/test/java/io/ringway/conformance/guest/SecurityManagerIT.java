package io.ringway.conformance.guest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Jars;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.ProcessStats;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The program is granted its loopback sockets and nothing else. */
@Tag("slow")
class SecurityManagerIT {
  private static final int LAST_JDK_WITH_A_SECURITY_MANAGER = 23;
  private static final String AT_START = "-Djava.security.manager";
  private static final String LATER = "-Djava.security.manager=allow";
  private static final String ALL_ACTIONS = "listen,connect,accept";
  private static final String DENIED = "java.security.AccessControlException";

  @TempDir private Path folder;

  @BeforeEach
  void requireASecurityManager() {
    assumeTrue(Jdk.first().release() <= LAST_JDK_WITH_A_SECURITY_MANAGER);
  }

  private Jvm under(String mode, boolean grantRingway, String socketActions) throws IOException {
    String policy =
        "grant { permission java.net.SocketPermission \"localhost:0-\", \"%s\"; };%n"
            .formatted(socketActions);
    if (grantRingway) {
      policy +=
          "grant codeBase \"file:%s\" { permission java.security.AllPermission; };%n"
              .formatted(Jars.ringway().toRealPath());
    }
    Path file = Files.writeString(folder.resolve("test.policy"), policy);
    // First on the class path, or the tests' own copy of the stats classes would go ungranted.
    return Chats.withAgent(Jdk.first())
        .ringwayOnClassPath()
        .option(mode, "-Djava.security.policy=" + file);
  }

  private static void assertStoodAside(Child child) throws Exception {
    assertThat(child.ask("channel")).isEqualTo("sun.nio.ch");
    Chats.runEveryKind(child);
    assertThat(Chats.lastWords(child)).singleElement().asString().contains("AllPermission");
  }

  @Test
  @Tag("smoke")
  void withoutTheGrantRingwayStandsAside() throws Exception {
    try (Child child = under(AT_START, false, ALL_ACTIONS).start(Chat.class)) {
      assertStoodAside(child);
    }
  }

  @Test
  void itStandsAsideForAManagerThatMainInstalls() throws Exception {
    try (Child child = under(LATER, false, ALL_ACTIONS).start(Chat.class)) {
      Chats.run(child, "sandbox");
      assertStoodAside(child);
    }
  }

  @Test
  void itStandsAsideAfterTheProviderWasChosen() throws Exception {
    try (Child child = under(LATER, false, ALL_ACTIONS).start(Chat.class)) {
      assertThat(child.ask("provider")).isEqualTo(Jvm.PROVIDER);
      Chats.run(child, "sandbox");
      assertStoodAside(child);
    }
  }

  @Test
  void aManagerThatArrivesAfterTheFirstChannelStopsNoSocket() throws Exception {
    try (Child child = under(LATER, false, ALL_ACTIONS).start(Chat.class)) {
      Chats.run(child, "pipe", "sandbox");
      Await.until(
          "Ringway has said why",
          () -> {
            Chats.runEveryKind(child);
            return child.standardError().contains("stay on the kernel");
          });
      Thread.sleep(1500); // So that the service thread's tick runs under the manager too.
      Chats.runEveryKind(child);
      Chats.run(child, "close");
      assertThat(Chats.lastWords(child)).allMatch(line -> line.contains("stay on the kernel"));
    }
  }

  @Test
  void aDatagramRingDoesNotSlipPastALaterManager() throws Exception {
    try (Child child = under(LATER, true, "listen").start(Chat.class)) {
      Chats.runUntilOnRings(child, "udp", 1);
      Chats.run(child, "post", "sandbox");
      assertThat(child.ask("collect")).isEqualTo("java.net.SocketTimeoutException");
      assertThat(child.ask("udp")).isEqualTo(DENIED);
    }
  }

  @Test
  void theTraceNeedsNoPermissionOfTheProgram() throws Exception {
    Path log = folder.resolve("trace.log");
    Jvm jvm = under(AT_START, true, ALL_ACTIONS).set("log.level", "data").set("log.file", log);
    try (Child child = jvm.start(Chat.class)) {
      Chats.runUntilOnRings(child, "tcp", 2);
      assertThat(log).content().contains(" tx tcp shm ");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {AT_START, LATER})
  @Tag("smoke")
  void withTheGrantStreamsRunOnRingsAndDatagramsOnTheKernel(String mode) throws Exception {
    try (Child child = under(mode, true, ALL_ACTIONS).set("upgrade", "eager").start(Chat.class)) {
      if (mode.equals(LATER)) {
        Chats.run(child, "sandbox");
      }
      Chats.run(child, "udp");
      Chats.runUntilOnRings(child, "tcp", 2);
      Chats.runUntilOnRings(child, "socket", 4);
      Chats.runEveryKind(child);
      assertThat(Chats.socketsOnRings(ProcessStats.of(child))).isEqualTo(4);
      Chats.run(child, "close");
      assertThat(Chats.lastWords(child)).isEmpty();
      assertThat(child.statsFolder()).isEmptyDirectory();
    }
  }

  @Test
  void theGrantLendsTheProgramNoSocketPermission() throws Exception {
    try (Child child = under(AT_START, true, "listen").start(Chat.class)) {
      for (String command : List.of("tcp", "socket", "udp")) {
        assertThat(child.ask(command)).as(command).isEqualTo(DENIED);
      }
    }
  }
}
