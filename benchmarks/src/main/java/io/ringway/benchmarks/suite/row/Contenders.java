package io.ringway.benchmarks.suite.row;

import io.ringway.benchmarks.suite.pair.Contender;
import io.ringway.benchmarks.suite.pair.Pair;
import io.ringway.benchmarks.suite.pair.Route;
import io.ringway.benchmarks.suite.pair.Witness;
import io.ringway.benchmarks.workload.Floor;
import io.ringway.benchmarks.workload.Protocol;
import io.ringway.benchmarks.workload.Shape;
import io.ringway.benchmarks.workload.Waiting;
import io.ringway.benchmarks.workload.socket.FirstSeconds;
import io.ringway.benchmarks.workload.socket.OneWay;
import io.ringway.benchmarks.workload.socket.PingPong;
import io.ringway.benchmarks.workload.socket.ShortConnections;
import io.ringway.benchmarks.workload.socket.VirtualThreads;
import java.util.Locale;

/** The contenders that several rows share, and the ways to make more. */
public final class Contenders {
  public static final int SMALL = 64;
  public static final int LARGE = 64 << 10;

  public static final Contender FLOOR =
      new Contender("floor", Pair.jdk(Floor.RoundTrip.class, tcp(Waiting.SPIN)).unwitnessed());
  public static final Contender AERON =
      new Contender(
          "Aeron IPC",
          Pair.library("AeronIpc", tcp(Waiting.SPIN), 2)
              .unwitnessed()
              .withOptions("--add-opens=java.base/jdk.internal.misc=ALL-UNNAMED"));

  private Contenders() {}

  /** A workload on the JDK alone, from which its Ringway variants follow. */
  public record Match(String what, Pair pair) {
    public Contender jdk() {
      return new Contender("JDK " + what, pair);
    }

    public Contender ringway() {
      return new Contender("Ringway " + what, pair.onRings());
    }

    Contender regular() {
      return new Contender(
          "Ringway regular RQ " + what, pair.onRings().withOptions("-Dringway.rq=regular"));
    }

    Contender plainPeer() {
      return new Contender("Ringway " + what + ", plain peer", pair.withPlainServer());
    }

    /** For connections that are opened while they are measured. */
    public Contender ringwayFromTheKernel() {
      return ringwayOn(Route.KERNEL_THEN_RINGS);
    }

    Contender ringwayOn(Route route) {
      return new Contender("Ringway " + what, pair.with(Pair.Agent.BOTH, route));
    }
  }

  static Shape tcp(Waiting waiting) {
    return Shape.of(Protocol.TCP, waiting, SMALL);
  }

  public static Match roundTrip(Waiting waiting) {
    return roundTrip(Protocol.TCP, waiting);
  }

  public static Match roundTrip(Protocol protocol, Waiting waiting) {
    String socket = protocol == Protocol.UNIX ? "Unix-domain" : protocol.name();
    return new Match(
        socket + " " + name(waiting), Pair.jdk(PingPong.class, Shape.of(protocol, waiting, SMALL)));
  }

  public static Match oneWay(int size) {
    return new Match(
        Units.size(size) + " writes",
        Pair.jdk(OneWay.class, Shape.of(Protocol.TCP, Waiting.BLOCKING, size)));
  }

  public static Match freshJvms() {
    return new Match("fresh JVMs", Pair.jdk(FirstSeconds.class, tcp(Waiting.SELECTOR)));
  }

  static Match nettyEpoll() {
    return new Match(
        "Netty epoll",
        Pair.library("NettyEcho$Epoll", tcp(Waiting.SELECTOR), 2).witnessedBy(Witness.TCP_SOCKETS));
  }

  static Match closedAfter(int requests) {
    return new Match(
        requests == 1 ? "short connections" : "connections of " + requests + " requests",
        Pair.jdk(ShortConnections.class, tcp(Waiting.SELECTOR).closedAfter(requests)));
  }

  static Match virtualThreads(int threads) {
    return new Match(
        String.format(Locale.ROOT, "%,d virtual threads", threads),
        Pair.jdk(VirtualThreads.class, tcp(Waiting.BLOCKING).withConnections(threads, threads)));
  }

  static Match connections(int connections, int active) {
    String what =
        active == connections
            ? String.format(Locale.ROOT, "%,d connections", connections)
            : String.format(Locale.ROOT, "%,d idle connections", connections - active);
    return new Match(
        what, Pair.jdk(PingPong.class, tcp(Waiting.SELECTOR).withConnections(connections, active)));
  }

  static Match connectionsAtRandom(int connections) {
    Shape shape = tcp(Waiting.SELECTOR).withConnections(connections, connections);
    return new Match(
        String.format(Locale.ROOT, "%,d connections at random", connections),
        Pair.jdk(PingPong.AtRandom.class, shape));
  }

  static String name(Waiting waiting) {
    return waiting == Waiting.SPIN ? "spinning" : waiting.name().toLowerCase(Locale.ROOT);
  }
}
