package io.ringway.conformance.containers;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.ProcessStats;
import io.ringway.conformance.kinds.Kind;
import io.ringway.internal.stats.Scope;
import io.ringway.internal.stats.parser.Row;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** A running {@link Tenant}. The child is {@code unshare}, and the JVM is that one's child. */
final class Container {
  static final int PORT = 7000;

  private static final int OWN_PORT = 7999;

  final Child child;
  private final boolean plain;
  private ProcessStats stats;

  Container(Child child, boolean plain) {
    this.child = child;
    this.plain = plain;
  }

  /** Whether it runs without Ringway, and so has no stats. */
  boolean isPlain() {
    return plain;
  }

  Container listen() throws Exception {
    return listen(Kind.CHANNEL, PORT);
  }

  Container listen(Kind kind, int port) throws Exception {
    run("listen", kind, port);
    return this;
  }

  End accept(int port) throws Exception {
    return new End(this, ask("accept", port));
  }

  End connect(Kind kind, String host, int port) throws Exception {
    return new End(this, ask("connect", kind, host + ":" + port));
  }

  /** Connects by channel to a server that listens at {@link #PORT}. */
  Conversation call(String host, Container server) throws Exception {
    return new Conversation(connect(Kind.CHANNEL, host, PORT), server.accept(PORT));
  }

  /** Connects to all at once, from one port unless that is 0. */
  List<End> dial(int fromPort, List<String> servers) throws Exception {
    dialAt(System.nanoTime(), fromPort, servers);
    return dialled();
  }

  /** All processes of a host share the clock of {@code nanoTime}. */
  void dialAt(long nanos, int fromPort, List<String> servers) throws Exception {
    send("dial", nanos, fromPort, String.join(" ", servers));
  }

  List<End> dialled() throws Exception {
    return Arrays.stream(child.nextLine().split(",")).map(each -> new End(this, each)).toList();
  }

  /** Has the native bindings loaded, which on a busy machine may outlast a peer's patience. */
  Container warmUp() throws Exception {
    listen(Kind.CHANNEL, OWN_PORT);
    Conversation own =
        new Conversation(connect(Kind.CHANNEL, "127.0.0.1", OWN_PORT), accept(OWN_PORT));
    own.greetUntilOnRings();
    own.hangUp();
    return this;
  }

  void send(Object... words) throws Exception {
    child.send(Arrays.stream(words).map(Object::toString).collect(Collectors.joining(" ")));
  }

  String ask(Object... words) throws Exception {
    send(words);
    return child.nextLine();
  }

  void run(Object... words) throws Exception {
    assertThat(ask(words)).as("%s", List.of(words)).isEqualTo(Tenant.DONE);
  }

  ProcessStats stats() throws Exception {
    if (stats == null) {
      stats = ProcessStats.of(child);
    }
    return stats;
  }

  List<Row> sockets() throws Exception {
    return stats().read().openRows(Scope.SOCKET);
  }

  /** A file as the running JVM sees it, by its absolute path there. */
  Path fileAt(String path) {
    return Path.of("/proc/" + jvm().pid() + "/root" + path);
  }

  /** The same for two containers only if they share the namespace of this kind. */
  Path namespace(String kind) throws Exception {
    return Files.readSymbolicLink(Path.of("/proc/" + jvm().pid(), "ns", kind));
  }

  /** Returns once the JVM's sockets are closed, since {@code unshare} waits for it. */
  void crash() throws Exception {
    jvm().destroyForcibly();
    Await.until("the container has gone", () -> !child.isAlive());
  }

  private ProcessHandle jvm() {
    return ProcessHandle.of(child.pid()).orElseThrow().children().findFirst().orElseThrow();
  }
}
