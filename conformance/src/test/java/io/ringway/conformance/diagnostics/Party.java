package io.ringway.conformance.diagnostics;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Command;
import io.ringway.conformance.harness.Jars;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.ProcessStats;
import io.ringway.internal.stats.format.ErrorEntry;
import io.ringway.internal.stats.parser.SegmentFile;
import io.ringway.internal.stats.parser.StatsFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A running {@link Talker}, and what an operator can see of it. */
final class Party implements AutoCloseable {
  static final String LOOPBACK = "127.0.0.1";

  /** A connection's two ports. */
  record Ports(int client, int server) {}

  final Child child;

  Party(Jvm jvm) throws IOException {
    child = jvm.start(Talker.class);
  }

  static Jvm eager() {
    return Jvm.on(Jdk.first()).ringway().set("upgrade", "eager").set("report", "off");
  }

  String ask(Object... words) throws Exception {
    return child.ask(String.join(" ", Stream.of(words).map(String::valueOf).toList()));
  }

  int number(Object... words) throws Exception {
    return Integer.parseInt(ask(words));
  }

  /** Connects to the server, and waits until every byte from here on will take a ring. */
  Ports dial(Party server, String host) throws Exception {
    int port = server.number("listen", host);
    Ports ports = new Ports(number("connect", host, port), port);
    server.ask("accept");
    awaitRings();
    server.awaitRings();
    return ports;
  }

  private void awaitRings() throws Exception {
    ProcessStats stats = ProcessStats.of(child);
    Await.until(
        "the connections are on rings",
        () -> stats.connections().stream().allMatch(row -> row.path().equals("shm")));
  }

  /** Binds both to the wildcard, and sends until a datagram has come by the path. */
  Ports warmUp(Party receiver, String host, String path) throws Exception {
    Ports ports = new Ports(number("bind 0.0.0.0 0"), receiver.number("bind 0.0.0.0 0"));
    Await.until(
        "datagrams take the path " + path,
        () -> {
          ask("send", host, ports.server(), 1);
          receiver.ask("receive 1");
          return !log(" udp " + path).isEmpty() && !receiver.log(" udp " + path).isEmpty();
        });
    return ports;
  }

  /** Writes a message on a connection, which the peer reads. */
  void tell(Party peer, int connection, int size) throws Exception {
    child.send("write " + connection + " " + size);
    assertThat(peer.number("read", connection, size)).isEqualTo(size);
    assertThat(child.nextLine()).isEqualTo(Integer.toString(size));
  }

  List<String> log(String containing) throws IOException {
    return child.standardError().lines().filter(line -> line.contains(containing)).toList();
  }

  Path segment() throws IOException {
    return new StatsFolder(child.statsFolder()).files().get(0);
  }

  List<ErrorEntry> errors() throws IOException {
    return SegmentFile.open(segment()).errors();
  }

  /** Runs ringway-stats on this process. */
  String stats(String... arguments) throws IOException {
    List<String> words = new ArrayList<>(List.of(Jdk.first().java().toString()));
    words.addAll(List.of("-XX:TieredStopAtLevel=1", "-jar", Jars.statsReader().toString()));
    words.addAll(List.of(arguments));
    words.addAll(List.of("--dir", child.statsFolder().toString(), "--pid", "" + child.pid()));
    return Command.run(words);
  }

  @Override
  public void close() throws IOException {
    try (child) {
      assertThat(child.standardError()).doesNotContain("a service task failed");
    }
  }
}
