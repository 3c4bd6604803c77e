package io.ringway.benchmarks.suite.row;

import static io.ringway.benchmarks.suite.row.Contenders.nettyEpoll;
import static io.ringway.benchmarks.suite.row.Contenders.tcp;
import static io.ringway.benchmarks.suite.row.Metric.P50;
import static io.ringway.benchmarks.suite.row.Target.atLeast;
import static io.ringway.benchmarks.suite.row.Target.atMost;
import static io.ringway.benchmarks.workload.Waiting.BLOCKING;
import static io.ringway.benchmarks.workload.Waiting.SELECTOR;

import io.ringway.benchmarks.suite.pair.Contender;
import io.ringway.benchmarks.suite.pair.Pair;
import io.ringway.benchmarks.suite.pair.Route;
import io.ringway.benchmarks.suite.pair.Witness;
import io.ringway.benchmarks.suite.row.Contenders.Match;
import io.ringway.benchmarks.workload.Shape;
import io.ringway.benchmarks.workload.socket.AsynchronousEcho;
import io.ringway.benchmarks.workload.socket.SocketEcho;
import io.ringway.benchmarks.workload.socket.StartUp;
import java.util.ArrayList;
import java.util.List;

/** The rows of the sockets that never reach a provider, and which only the agent accelerates. */
final class AgentRows {
  /** Four JVMs compile at once, and much code in each. */
  private static final int SPRING_WARM_UP = 20;

  private final List<Row> rows = new ArrayList<>();

  private AgentRows() {}

  static List<Row> all() {
    AgentRows all = new AgentRows();
    all.kind("socket", new Match("Socket", Pair.jdk(SocketEcho.class, tcp(BLOCKING))), 30);
    all.kind(
        "async",
        new Match("asynchronous channels", Pair.jdk(AsynchronousEcho.class, tcp(SELECTOR))),
        5);
    all.kind("netty-epoll", nettyEpoll(), 10);
    all.startUp();
    all.spring("spring", "one connection", 1, 1.2);
    all.spring("spring-8", "eight connections", 8, 1);
    return all.rows;
  }

  private void kind(String id, Match match, double speedUp) {
    String workload = match.what() + ", 64 B round trip";
    rows.add(new Row(id, workload, match.ringway(), match.jdk(), P50, atMost(1 / speedUp)));
    rows.add(
        new Row(
            id + "-plain-peer",
            workload + " with a plain peer",
            match.plainPeer(),
            match.jdk(),
            P50,
            atMost(1.05)));
  }

  private void startUp() {
    Match start =
        new Match(
            "start-up with no socket",
            Pair.jdk(StartUp.WithoutSocket.class, tcp(SELECTOR)).unwitnessed());
    rows.add(
        new Row(
            "start-up-no-socket",
            "JVM start to main, with no socket",
            start.ringwayOn(Route.UNKNOWN),
            start.jdk(),
            P50,
            Target.NONE));
  }

  private void spring(String id, String load, int connections, double speedUp) {
    Shape shape = tcp(BLOCKING).withConnections(connections, connections);
    Match match =
        new Match(
            "Spring Boot, " + load,
            Pair.library("SpringShop", shape, SPRING_WARM_UP).witnessedBy(Witness.TCP_SOCKETS));
    // A pool may turn to a connection at any time that it has hardly used.
    Contender ours = match.ringwayFromTheKernel();
    rows.add(
        new Row(id, match.what() + ": requests", ours, match.jdk(), Metric.RATE, atLeast(speedUp)));
    rows.add(
        new Row(
            id,
            match.what() + ": kernel bytes a request",
            ours,
            match.jdk(),
            Metric.KERNEL_BYTES,
            Target.onRingsAtLeast(0.95)));
  }
}
