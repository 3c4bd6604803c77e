package io.ringway.benchmarks.suite.row;

import io.ringway.benchmarks.suite.pair.Contender;
import java.util.List;

/**
 * A line of the report: one of Ringway's figures against one of a peer's.
 *
 * @param id what selects it on the command line; related rows share one
 */
public record Row(
    String id,
    String workload,
    Contender ours,
    Metric metric,
    Contender peer,
    Metric peerMetric,
    Target target) {
  public Row(
      String id, String workload, Contender ours, Contender peer, Metric metric, Target target) {
    this(id, workload, ours, metric, peer, metric, target);
  }

  public List<Contender> contenders() {
    return List.of(ours, peer);
  }
}
