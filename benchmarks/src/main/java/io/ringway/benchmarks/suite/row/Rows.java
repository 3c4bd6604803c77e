package io.ringway.benchmarks.suite.row;

import static io.ringway.benchmarks.suite.row.Contenders.AERON;
import static io.ringway.benchmarks.suite.row.Contenders.FLOOR;
import static io.ringway.benchmarks.suite.row.Contenders.LARGE;
import static io.ringway.benchmarks.suite.row.Contenders.SMALL;
import static io.ringway.benchmarks.suite.row.Contenders.closedAfter;
import static io.ringway.benchmarks.suite.row.Contenders.connections;
import static io.ringway.benchmarks.suite.row.Contenders.connectionsAtRandom;
import static io.ringway.benchmarks.suite.row.Contenders.freshJvms;
import static io.ringway.benchmarks.suite.row.Contenders.name;
import static io.ringway.benchmarks.suite.row.Contenders.oneWay;
import static io.ringway.benchmarks.suite.row.Contenders.roundTrip;
import static io.ringway.benchmarks.suite.row.Contenders.tcp;
import static io.ringway.benchmarks.suite.row.Contenders.virtualThreads;
import static io.ringway.benchmarks.suite.row.Metric.BANDWIDTH;
import static io.ringway.benchmarks.suite.row.Metric.P50;
import static io.ringway.benchmarks.suite.row.Metric.P99;
import static io.ringway.benchmarks.suite.row.Metric.RATE;
import static io.ringway.benchmarks.suite.row.Target.NONE;
import static io.ringway.benchmarks.suite.row.Target.atLeast;
import static io.ringway.benchmarks.suite.row.Target.atMost;
import static io.ringway.benchmarks.suite.row.Target.figureAtMost;
import static io.ringway.benchmarks.workload.Waiting.BLOCKING;
import static io.ringway.benchmarks.workload.Waiting.SELECTOR;
import static io.ringway.benchmarks.workload.Waiting.SPIN;

import io.ringway.benchmarks.suite.pair.Contender;
import io.ringway.benchmarks.suite.pair.Pair;
import io.ringway.benchmarks.suite.pair.Route;
import io.ringway.benchmarks.suite.pair.Witness;
import io.ringway.benchmarks.suite.row.Contenders.Match;
import io.ringway.benchmarks.workload.Floor;
import io.ringway.benchmarks.workload.Protocol;
import io.ringway.benchmarks.workload.Shape;
import io.ringway.benchmarks.workload.Waiting;
import io.ringway.benchmarks.workload.socket.FileTransfer;
import io.ringway.benchmarks.workload.socket.ManyThreads;
import io.ringway.benchmarks.workload.socket.OneWay;
import io.ringway.benchmarks.workload.socket.StartUp;
import java.util.ArrayList;
import java.util.List;

/** Every row of the suite, with its target. */
public final class Rows {
  /** Slow enough for every contender to keep up. */
  public static final int FIXED_RATE = 10_000;

  /** Stands for none: driving a round costs a few calls and bytes of its own. */
  private static final double NEXT_TO_NONE = 0.01;

  private static final int LIBRARY_WARM_UP = 6;

  private final Match spin = roundTrip(SPIN);
  private final Match blocking = roundTrip(BLOCKING);
  private final Match selector = roundTrip(SELECTOR);
  private final Match thousand = connections(1000, 1000);
  private final List<Row> rows = new ArrayList<>();

  private Rows() {}

  public static List<Row> all() {
    Rows all = new Rows();
    all.roundTrips();
    all.beginnings();
    all.streams();
    all.netty();
    all.rows.addAll(AgentRows.all());
    all.rows.addAll(BridgeRows.all());
    all.noHarm();
    all.costs();
    all.datagrams();
    all.sockets();
    all.managers();
    all.scale();
    all.applications();
    return List.copyOf(all.rows);
  }

  private void roundTrips() {
    add("spin", "64 B round trip, spinning", spin.ringway(), FLOOR, P50, atMost(2));
    add("aeron", "64 B round trip, spinning", spin.ringway(), AERON, P50, atMost(1));
    add("blocking", "64 B round trip, blocking", blocking.ringway(), FLOOR, P50, atMost(2.5));
    Contender ours = selector.ringway();
    add("selector", "64 B round trip, Selector", ours, FLOOR, P50, atMost(3));
    add("aeron", "64 B round trip, Selector", ours, AERON, P50, atMost(1.3));
    rows.add(
        new Row(
            "selector",
            "64 B round trip, Selector: p99 against p50",
            ours,
            P99,
            ours,
            P50,
            atMost(5)));
    add("jdk-spin", "64 B round trip, Selector", ours, spin.jdk(), P50, atMost(0.1));
    add(
        "idle",
        "Selector with 1,000 idle connections",
        connections(1001, 1).ringway(),
        ours,
        P50,
        atMost(1.3));
    versusJdk("connections", "1,000 connections, each in turn", thousand, RATE, atLeast(40));
    versusJdk("connections", "1,000 connections, at random", connectionsAtRandom(1000), RATE, NONE);
  }

  private void beginnings() {
    fresh("first-second", "round trips in the first second", 1, atLeast(1));
    fresh("first-3-seconds", "round trips in the first three seconds", 3, atLeast(10));
    shortLived(10, atMost(0.9));
    shortLived(30, atMost(0.5));
    shortLived(100, atMost(0.25));
  }

  private void fresh(String id, String workload, int seconds, Target target) {
    Match match = freshJvms();
    Contender ours = match.ringwayFromTheKernel().inFirst(seconds);
    add(id, workload, ours, match.jdk().inFirst(seconds), Metric.ROUND_TRIPS, target);
  }

  private void shortLived(int requests, Target target) {
    Match match = closedAfter(requests);
    String workload = "connect, " + requests + " requests, close";
    add("short-lived", workload, match.ringwayFromTheKernel(), match.jdk(), P50, target);
  }

  private void streams() {
    versusJdk("small-writes", "one way, 64 B writes", oneWay(SMALL), RATE, atLeast(40));
    Match large = oneWay(LARGE);
    versusJdk("large-writes", "one way, 64 KiB writes", large, BANDWIDTH, atLeast(3));
    Contender floor =
        new Contender(
            "floor, one way", Pair.jdk(Floor.Bulk.class, large.pair().shape()).unwitnessed());
    add(
        "large-writes",
        "one way, 64 KiB writes (an aim)",
        large.ringway(),
        floor,
        BANDWIDTH,
        atLeast(0.7));
  }

  private void netty() {
    Match nio = new Match("Netty NIO", Pair.library("NettyEcho$Nio", tcp(SELECTOR), 2));
    Contender epoll = Contenders.nettyEpoll().jdk();
    versusJdk("netty", "Netty echo, 64 B round trip", nio, P50, atMost(0.1));
    add("netty", "Netty echo, 64 B round trip", nio.ringway(), epoll, P50, atMost(0.1));
  }

  private void noHarm() {
    Match threads =
        new Match("32 threads", Pair.jdk(ManyThreads.class, tcp(BLOCKING).withConnections(32, 32)));
    versusJdk("threads", "32 blocking threads against 32", threads, RATE, atLeast(1.5));
    versusJdk(
        "virtual-threads",
        "200 virtual threads against 200",
        virtualThreads(200),
        RATE,
        atLeast(5.6));
    versusJdk(
        "virtual-threads",
        "1,000 virtual threads against 1,000",
        virtualThreads(1000),
        RATE,
        atLeast(3));
    for (Match match : List.of(selector, blocking)) {
      String waiting = name(match.pair().shape().waiting());
      Match confined = new Match(match.what() + ", one core", match.pair().onOneCore());
      versusJdk("one-core", "both processes on one core, " + waiting, confined, P50, atMost(1.1));
    }
    Match brief = closedAfter(1);
    add(
        "connect",
        "connect, one exchange, close",
        brief.ringwayOn(Route.KERNEL),
        brief.jdk(),
        P50,
        atMost(1.15));
    for (Match match : List.of(selector, blocking)) {
      String waiting = name(match.pair().shape().waiting());
      add(
          "plain-peer",
          "round trip with a plain peer, " + waiting,
          match.plainPeer(),
          match.jdk(),
          P50,
          atMost(1.1));
    }
  }

  private void costs() {
    versusJdk(
        "memory",
        "shared memory for each of 1,000 busy connections",
        thousand,
        Metric.SHARED_MEMORY_EACH,
        figureAtMost(16 << 10));
    add(
        "silent",
        "CPU, 1,000 silent connections",
        thousand.ringway().at(Contender.SILENT),
        thousand.jdk().at(Contender.SILENT),
        Metric.CPU,
        figureAtMost(0.01));
    add(
        "trickle",
        "CPU, 100 messages a second",
        selector.ringway().at(100),
        selector.jdk().at(100),
        Metric.CPU,
        figureAtMost(0.05));
    for (Match match : List.of(spin, blocking, selector)) {
      String waiting = name(match.pair().shape().waiting());
      versusJdk(
          "steady",
          "allocation a round trip, " + waiting,
          match,
          Metric.ALLOCATION,
          figureAtMost(NEXT_TO_NONE));
    }
    for (Match match : List.of(spin, selector)) {
      String waiting = name(match.pair().shape().waiting());
      versusJdk(
          "steady",
          "read and write calls a round trip, " + waiting,
          match,
          Metric.SYSTEM_CALLS,
          figureAtMost(NEXT_TO_NONE));
    }
    Match start = new Match("start-up", Pair.jdk(StartUp.class, tcp(SELECTOR)).unwitnessed());
    add(
        "start-up",
        "JVM start to first connect",
        start.ringwayOn(Route.UNKNOWN),
        start.jdk(),
        P50,
        Target.excessAtMost(50e6));
  }

  private void datagrams() {
    Match echo = roundTrip(Protocol.UDP, SPIN);
    versusJdk("udp", "UDP, 64 B round trip, spinning", echo, P50, atMost(0.1));
    versusJdk(
        "udp", "UDP, allocation a round trip", echo, Metric.ALLOCATION, figureAtMost(NEXT_TO_NONE));
    Match flood =
        new Match("UDP one way", Pair.jdk(OneWay.class, Shape.of(Protocol.UDP, SPIN, SMALL)));
    versusJdk("udp", "UDP, 64 B datagrams delivered", flood, RATE, atLeast(20));
  }

  private void sockets() {
    for (Waiting waiting : Waiting.values()) {
      String workload = "64 B round trip, " + name(waiting);
      Match match = roundTrip(waiting);
      versusJdk("tcp", workload, match, P50, NONE);
      add("unix", workload, match.ringway(), roundTrip(Protocol.UNIX, waiting).jdk(), P50, NONE);
    }
    for (Contender peer : List.of(FLOOR, AERON, spin.jdk())) {
      add(
          "fixed-rate",
          "p99 at 10,000 a second, spinning",
          spin.ringway().at(FIXED_RATE),
          peer.at(FIXED_RATE),
          P99,
          NONE);
    }
    add(
        "fixed-rate",
        "p99 at 10,000 a second, selector",
        selector.ringway().at(FIXED_RATE),
        selector.jdk().at(FIXED_RATE),
        P99,
        NONE);
    Contender eager =
        new Contender(
            selector.plainPeer().name() + ", latency profile",
            selector.plainPeer().pair().withOptions("-Dringway.profile=latency"));
    add("latency-profile", "plain peer, ringway.profile=latency", eager, selector.jdk(), P50, NONE);
  }

  private void managers() {
    for (Match match : List.of(spin, selector)) {
      String workload = "striding RQ, 64 B round trip, " + name(match.pair().shape().waiting());
      add("rq", workload, match.ringway(), match.regular(), P50, NONE);
    }
    for (int size : new int[] {SMALL, 1 << 10, 8 << 10, LARGE}) {
      Match match = oneWay(size);
      add("rq", "striding RQ, " + match.what(), match.ringway(), match.regular(), BANDWIDTH, NONE);
      add(
          "rq",
          "striding RQ, " + match.what() + ": resident shared memory",
          match.ringway(),
          match.regular(),
          Metric.SHARED_MEMORY,
          NONE);
    }
  }

  private void scale() {
    Match tenThousand = connections(10_000, 10_000);
    versusJdk("10k", "10,000 connections, each in turn", tenThousand, RATE, atLeast(25));
    Contender many = tenThousand.ringway();
    add("10k", "10,000 connections, each in turn", many, thousand.ringway(), RATE, NONE);
    add(
        "10k",
        "10,000 connections: resident shared memory",
        many,
        thousand.ringway(),
        Metric.SHARED_MEMORY,
        NONE);
    Match file =
        new Match(
            "transferTo", Pair.jdk(FileTransfer.class, Shape.of(Protocol.TCP, BLOCKING, 1 << 20)));
    versusJdk("transfer-to", "transferTo of 1 MiB, on rings", file, BANDWIDTH, NONE);
    add(
        "transfer-to",
        "transferTo of 1 MiB, to a plain peer",
        file.plainPeer(),
        file.jdk(),
        BANDWIDTH,
        NONE);
  }

  private void applications() {
    Shape small = tcp(SELECTOR);
    Shape records = Shape.of(Protocol.TCP, SELECTOR, 1 << 10);
    Pair grpc = Pair.library("GrpcUnary", small, LIBRARY_WARM_UP).witnessedBy(Witness.TCP_SOCKETS);
    versusJdk("grpc", "gRPC unary call, 64 B", new Match("gRPC", grpc), P50, NONE);
    versusJdk(
        "jetty",
        "Jetty HTTP/1.1 request, 1 KiB reply",
        new Match("Jetty", Pair.library("JettyRequests", records, LIBRARY_WARM_UP)),
        P50,
        NONE);
    Pair produce =
        Pair.library("KafkaBroker$Produce", records, LIBRARY_WARM_UP)
            .witnessedBy(Witness.CLIENT_WRITES);
    versusJdk(
        "kafka",
        "Kafka produce, one 1 KiB record, acknowledged",
        new Match("Kafka produce", produce),
        P50,
        NONE);
    Pair fetch = Pair.library("KafkaBroker$Fetch", records, LIBRARY_WARM_UP / 2);
    versusJdk(
        "kafka", "Kafka fetch, 1 KiB records", new Match("Kafka fetch", fetch), BANDWIDTH, NONE);
  }

  private void versusJdk(String id, String workload, Match match, Metric metric, Target target) {
    add(id, workload, match.ringway(), match.jdk(), metric, target);
  }

  private void add(
      String id, String workload, Contender ours, Contender peer, Metric metric, Target target) {
    rows.add(new Row(id, workload, ours, peer, metric, target));
  }
}
