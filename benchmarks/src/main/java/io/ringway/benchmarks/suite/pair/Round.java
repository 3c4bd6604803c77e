package io.ringway.benchmarks.suite.pair;

import io.ringway.benchmarks.workload.Result;

/**
 * One measurement of one contender, from inside the client and from outside both processes.
 *
 * @param tcpBytes what {@link Witness#TCP_SOCKETS} counted; not a number for another witness
 */
public record Round(Result result, Usage client, Usage server, Route route, double tcpBytes) {
  public Round(Result result, Usage client, Usage server, Route route) {
    this(result, client, server, route, Double.NaN);
  }

  /** Joins the turns of a round. One turn on another route is enough to spoil it. */
  public Round then(Round later) {
    return new Round(
        result.then(later.result),
        client.then(later.client),
        server.then(later.server),
        route == later.route ? route : Route.MIXED,
        tcpBytes + later.tcpBytes);
  }
}
