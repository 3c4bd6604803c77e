package io.ringway.conformance.pairing;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.kinds.Kind;
import io.ringway.conformance.pairing.Connection.Side;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.runlog.RunLog;
import io.ringway.internal.stats.runlog.RunLogFile;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class KindPairsIT {
  /** Several times a ring. */
  private static final int BULK_BYTES = 1_000_000;

  private static final int MESSAGE_BYTES = 325;

  /** More than it takes for a connection to be upgraded. */
  private static final int GREETINGS = 30;

  private final List<Child> children = new ArrayList<>();

  @AfterEach
  void endChildren() throws IOException {
    for (Child child : children) {
      child.close();
    }
  }

  /** With several JDKs, each is the client of the next. */
  @TestFactory
  Stream<DynamicTest> anyTwoKindsPairOnRingsWithNoSetting() throws Exception {
    List<Jdk> jdks = Jdk.all();
    List<DynamicTest> tests = new ArrayList<>();
    for (int i = 0; i < jdks.size(); i++) {
      Jdk next = jdks.get((i + 1) % jdks.size());
      Child client = start(Jvm.on(jdks.get(i)).agent());
      Child server = start(Jvm.on(next).agent());
      for (Kind from : Kind.values()) {
        for (Kind to : Kind.values()) {
          tests.add(
              DynamicTest.dynamicTest(
                  "%s on %s to %s on %s".formatted(from, jdks.get(i), to, next),
                  () -> talkOnRings(new Connection(client, from, server, to))));
        }
      }
    }
    return tests.stream();
  }

  private static void talkOnRings(Connection connection) throws Exception {
    try (connection) {
      connection.greetUntilOnRings();
      connection.client.tell(BULK_BYTES);
      connection.server.tell(BULK_BYTES + 1);
      for (Side side : connection.sides()) {
        side.assertEveryByteIsCounted();
        assertThat(side.row().get(Counter.RX_ACCELERATED_BYTES)).isGreaterThan(BULK_BYTES);
      }
      connection.client.run("shutdown");
      connection.server.run("end");
      connection.server.tell(MESSAGE_BYTES);
      connection.server.run("close");
      connection.client.run("end");
    }
  }

  @Test
  @Tag("slow")
  void everyKindWorksWithAPlainPeerAndIsCountedOnTheKernel() throws Exception {
    Child accelerated = start(Jvm.on(Jdk.last()).agent());
    Child plain = start(Jvm.on(Jdk.first()));
    for (Kind kind : Kind.values()) {
      try (Connection outward = new Connection(accelerated, kind, plain, kind)) {
        assertStaysOnTheKernel(outward, outward.client);
      }
      try (Connection inward = new Connection(plain, kind, accelerated, kind)) {
        assertStaysOnTheKernel(inward, inward.server);
      }
    }
  }

  @Test
  @Tag("slow")
  void theSocketsSettingTurnsOffNoOtherKind() throws Exception {
    Child off = start(Jvm.on(Jdk.first()).agent().set("sockets", false));
    Child on = start(Jvm.on(Jdk.first()).agent());
    try (Connection connection = new Connection(off, Kind.SOCKET, on, Kind.SOCKET)) {
      assertStaysOnTheKernel(connection, connection.server);
    }
    for (Kind kind : List.of(Kind.CHANNEL, Kind.ASYNC, Kind.EPOLL)) {
      talkOnRings(new Connection(off, kind, on, Kind.SOCKET));
    }
  }

  private static void assertStaysOnTheKernel(Connection connection, Side side) throws Exception {
    for (int i = 0; i < GREETINGS; i++) {
      connection.greet();
    }
    connection.client.tell(BULK_BYTES);
    connection.server.tell(BULK_BYTES);
    side.assertEveryByteIsCounted();
    assertThat(side.row().path()).isEqualTo("kernel");
    assertThat(side.row().get(Counter.RX_KERNEL_BYTES)).isEqualTo(GREETINGS + BULK_BYTES);
  }

  @Test
  @Tag("slow")
  void everyKindIsInTheTraceAndInTheRunLog(@TempDir Path logs) throws Exception {
    Child watched =
        start(Jvm.on(Jdk.first()).agent().set("log.level", "data").set("runlog.dir", logs));
    Child other = start(Jvm.on(Jdk.first()).agent());
    long sent = 0;
    long received = 0;
    for (Kind kind : Kind.values()) {
      try (Connection connection = new Connection(watched, kind, other, Kind.CHANNEL)) {
        connection.greetUntilOnRings();
        connection.client.tell(MESSAGE_BYTES);
        connection.server.tell(MESSAGE_BYTES + 1);
        assertTraced(watched, "tx", connection.client, connection.server, MESSAGE_BYTES);
        assertTraced(watched, "rx", connection.server, connection.client, MESSAGE_BYTES + 1);
        sent += connection.client.sent;
        received += connection.server.sent;
      }
    }
    watched.finish();

    RunLog log = onlyLogIn(logs);
    assertThat(log.total("tx_bytes")).isEqualTo(sent);
    assertThat(log.total("rx_bytes")).isEqualTo(received);
    assertThat(log.total("tx_accelerated_bytes"))
        .isGreaterThan((long) Kind.values().length * MESSAGE_BYTES);
    assertThat(log.messageSizes())
        .filteredOn(sizes -> sizes.direction().equals("tx"))
        .extracting(sizes -> sizes.histogram().getCountAtValue(MESSAGE_BYTES))
        .containsExactly((long) Kind.values().length);
  }

  private static void assertTraced(Child child, String direction, Side from, Side to, int length)
      throws Exception {
    String flow =
        " %s tcp shm 127.0.0.1:%d > 127.0.0.1:%d ".formatted(direction, from.port, to.port);
    String message = " offset=%d length=%d".formatted(from.sent - length, length);
    Await.until(
        "the trace has" + flow + message,
        () ->
            child
                .standardError()
                .lines()
                .anyMatch(line -> line.contains(flow) && line.endsWith(message)));
  }

  private static RunLog onlyLogIn(Path folder) throws IOException {
    File[] logs = folder.toFile().listFiles();
    assertThat(logs).hasSize(1);
    try (InputStream in = Files.newInputStream(logs[0].toPath())) {
      return RunLogFile.read(in, Assertions::fail);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"SOCKET", "ASYNC", "EPOLL"})
  @Tag("slow")
  void aPeersDeathEndsAWaitingReadAndFailsAWaitingWrite(Kind kind) throws Exception {
    Child survivor = start(Jvm.on(Jdk.last()).agent());

    assertThat(outcomeOfDeathDuring("end", survivor, kind)).isEqualTo(Connection.DONE);
    assertThat(outcomeOfDeathDuring("write " + (24 << 20), survivor, kind))
        .containsAnyOf("Connection reset", "Broken pipe");
  }

  @Test
  @Tag("slow")
  void aReadThatIsOlderThanTheLinkLearnsThatThePeerDiedWithBytesUnread() throws Exception {
    Child survivor = start(Jvm.on(Jdk.last()).agent());
    Child victim = start(Jvm.on(Jdk.last()).agent());
    try (Connection connection = new Connection(survivor, Kind.SOCKET, victim, Kind.SOCKET)) {
      connection.client.run("await");
      Await.until(
          "the survivor writes to a ring",
          () -> {
            connection.client.tell(1);
            return connection.client.row().get("tx_accelerated_bytes") > 0;
          });
      connection.client.run("write 10");

      victim.kill();

      assertThat(survivor.ask("join")).endsWith("Connection reset");
    }
  }

  /** The outcome is the same if the death comes first, so the pause need not be exact. */
  private String outcomeOfDeathDuring(String command, Child survivor, Kind kind) throws Exception {
    Child victim = start(Jvm.on(Jdk.last()).agent());
    try (Connection connection = new Connection(survivor, kind, victim, Kind.SOCKET)) {
      connection.greetUntilOnRings();
      survivor.send(command);
      Thread.sleep(200);
      victim.kill();
      return survivor.nextLine();
    }
  }

  private Child start(Jvm jvm) throws IOException {
    Child child = jvm.start(Partner.class);
    children.add(child);
    return child;
  }
}
