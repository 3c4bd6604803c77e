package io.ringway.benchmarks.suite.pair;

import io.ringway.benchmarks.workload.Protocol;
import io.ringway.benchmarks.workload.Shape;
import io.ringway.benchmarks.workload.Workload;
import io.ringway.benchmarks.workload.socket.VirtualThreads;
import java.util.List;

/**
 * A client JVM and a server JVM. Equal pairs are started once, and shared by their contenders.
 *
 * @param workload the workload's class name
 * @param route where the payload has to travel for the figures to count
 * @param options JVM options for both ends
 * @param warmUpFactor how many times the usual warm-up it needs
 */
public record Pair(
    String workload,
    Shape shape,
    Agent agent,
    Route route,
    Witness witness,
    List<String> options,
    boolean oneCore,
    Network network,
    int warmUpFactor) {
  private static final String PEERS_PACKAGE = "io.ringway.benchmarks.peers.";

  /** A connection moves after five or six requests. The rest is room for a slow handshake. */
  private static final int MOST_OPENING_REQUESTS = 8;

  /** How much of a fresh JVM's first connection may come before its move. */
  private static final double MOST_OPENING_SHARE = 0.5;

  /** Which ends run with Ringway. */
  public enum Agent {
    NEITHER,
    CLIENT,
    BOTH
  }

  public static Pair jdk(Class<? extends Workload> workload, Shape shape) {
    return jdk(workload.getName(), shape, 1);
  }

  private static Pair jdk(String workload, Shape shape, int warmUpFactor) {
    Witness witness = shape.protocol() == Protocol.UDP ? Witness.DATAGRAMS : Witness.WRITES;
    return new Pair(
        workload,
        shape,
        Agent.NEITHER,
        Route.KERNEL,
        witness,
        List.of(),
        false,
        Network.LOOPBACK,
        warmUpFactor);
  }

  /** A workload of the benchmarks-peers module, by its simple name. */
  public static Pair library(String workload, Shape shape, int warmUpFactor) {
    return jdk(PEERS_PACKAGE + workload, shape, warmUpFactor);
  }

  boolean needsPeers() {
    return workload.startsWith(PEERS_PACKAGE);
  }

  public boolean needsVirtualThreads() {
    return workload.equals(VirtualThreads.class.getName());
  }

  /**
   * New connections make the stats file grow now and then, by writes that would pass for payload.
   * Those that send one message at a time can be told apart.
   */
  Usage withoutFileWrites(Usage usage) {
    return shape.requests() == Shape.KEPT_OPEN ? usage : usage.withWritesOfAtMost(shape.size());
  }

  /** Names the route of a load, given the share of its payload that the witness saw. */
  Route routeOf(double kernelShare) {
    if (route != Route.KERNEL_THEN_RINGS) {
      return Route.of(kernelShare);
    }
    double opening =
        shape.requests() == Shape.KEPT_OPEN
            ? MOST_OPENING_SHARE
            : MOST_OPENING_REQUESTS / (double) shape.requests();
    return Route.afterOpening(kernelShare, opening * Usage.countedShare(shape.size()));
  }

  public Pair onRings() {
    return with(Agent.BOTH, Route.RINGS);
  }

  public Pair withPlainServer() {
    return with(Agent.CLIENT, Route.KERNEL);
  }

  /** For traffic that no witness sees, because it makes no write call on any route. */
  public Pair unwitnessed() {
    return with(agent, Route.UNKNOWN);
  }

  public Pair with(Agent agent, Route route) {
    return new Pair(
        workload, shape, agent, route, witness, options, oneCore, network, warmUpFactor);
  }

  public Pair witnessedBy(Witness witness) {
    return new Pair(
        workload, shape, agent, route, witness, options, oneCore, network, warmUpFactor);
  }

  public Pair withOptions(String... options) {
    return new Pair(
        workload, shape, agent, route, witness, List.of(options), oneCore, network, warmUpFactor);
  }

  public Pair onOneCore() {
    return new Pair(workload, shape, agent, route, witness, options, true, network, warmUpFactor);
  }

  /** Only for a {@code SocketWorkload} over TCP, with the witness of write calls. */
  public Pair across(Network network) {
    return new Pair(
        workload, shape, agent, route, witness, options, oneCore, network, warmUpFactor);
  }

  public boolean needsBridge() {
    return network != Network.LOOPBACK;
  }

  boolean hasRingwayAt(End end) {
    return agent == Agent.BOTH || (agent == Agent.CLIENT && end == End.CLIENT);
  }
}
