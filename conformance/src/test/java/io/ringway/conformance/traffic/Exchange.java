package io.ringway.conformance.traffic;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Background;
import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.ProcessStats;
import io.ringway.conformance.traffic.Peer.Phase;
import io.ringway.conformance.traffic.Peer.Style;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.parser.Row;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Predicate;

/** Two {@link Peer} processes in conversation. */
final class Exchange implements AutoCloseable {
  final Child server;
  final Child client;

  Exchange(Jvm server, Jvm client) throws Exception {
    this(server, Style.SELECTOR, client, Style.BLOCKING, "127.0.0.1");
  }

  Exchange(Jvm serverJvm, Style serverStyle, Jvm clientJvm, Style clientStyle, String host)
      throws Exception {
    server = serverJvm.start(Peer.class, serverStyle, host, 0);
    try {
      client = clientJvm.start(Peer.class, clientStyle, host, server.nextLine());
    } catch (Exception | AssertionError e) {
      server.close();
      throw e;
    }
  }

  List<Child> ends() {
    return List.of(server, client);
  }

  /** Waits until every busy connection of one end meets a condition. */
  void awaitBusyConnections(Child end, String what, Predicate<Row> condition) throws Exception {
    ProcessStats stats = ProcessStats.of(end);
    try {
      await(
          what,
          () -> {
            List<Row> rows = stats.connections();
            return rows.size() == Peer.CONNECTIONS
                && rows.stream().limit(Peer.BUSY).allMatch(condition);
          });
    } catch (AssertionError e) {
      throw new AssertionError(
          e.getMessage() + ": " + stats.connections().stream().map(Exchange::summary).toList(), e);
    }
  }

  /** Waits until the busy connections are past the switch, and the late unread one has rings. */
  void awaitRings() throws Exception {
    for (Child end : ends()) {
      awaitBusyConnections(end, "all have rings", row -> row.path().equals("shm"));
      ProcessStats stats = ProcessStats.of(end);
      await(
          "the unread connection has rings",
          () -> stats.connections().get(Peer.UNREAD_LATE).path().equals("shm"));
    }
    enter(Phase.FULL_SPEED);
    for (Child end : ends()) {
      awaitBusyConnections(
          end, "all read from rings", row -> row.get(Counter.RX_ACCELERATED_BYTES) > 0);
    }
  }

  /** Runs at full speed until the slowest busy connection of each end is this much further. */
  void run(long bytesEach) throws Exception {
    enter(Phase.FULL_SPEED);
    long serverGoal = progress(server) + bytesEach;
    long clientGoal = progress(client) + bytesEach;
    await(
        "every busy connection has advanced",
        () -> progress(server) >= serverGoal && progress(client) >= clientGoal);
  }

  /** Ends the traffic, and checks that each connection received as much as its peer sent. */
  void finish() throws Exception {
    enter(Phase.FINISHING);
    Background<List<String>> serverTotals = Background.call(server::finish);
    List<String> clientTotals = client.finish();
    assertThat(serverTotals.result()).containsExactly(clientTotals.get(1), clientTotals.get(0));
  }

  @Override
  public void close() throws IOException {
    try (server) {
      client.close();
    }
  }

  private void enter(Phase phase) throws IOException {
    server.send(phase);
    client.send(phase);
  }

  /** Asks for progress on the way, which brings out the error of a peer that has failed. */
  private void await(String what, Callable<Boolean> condition) throws Exception {
    Await.until(
        what,
        () -> {
          Thread.sleep(20);
          progress(server);
          progress(client);
          return condition.call();
        });
  }

  private static String summary(Row row) {
    return "%n%s (%s) received %d + %d, sent %d + %d"
        .formatted(
            row.path(),
            row.reason(),
            row.get(Counter.RX_KERNEL_BYTES),
            row.get(Counter.RX_ACCELERATED_BYTES),
            row.get(Counter.TX_KERNEL_BYTES),
            row.get(Counter.TX_ACCELERATED_BYTES));
  }

  private static long progress(Child end) throws Exception {
    return Long.parseLong(end.ask(Peer.PROGRESS));
  }
}
