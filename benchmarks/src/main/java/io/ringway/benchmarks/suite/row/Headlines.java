package io.ringway.benchmarks.suite.row;

import java.util.List;
import java.util.Set;

/** The rows that compare a speed with the plain JDK's, and together span the gains and losses. */
public final class Headlines {
  private static final Set<String> IDS =
      Set.of(
          "tcp",
          "socket",
          "netty-epoll",
          "connections",
          "first-second",
          "first-3-seconds",
          "short-lived",
          "connect",
          "small-writes",
          "large-writes",
          "threads",
          "spring",
          "spring-8",
          "grpc",
          "jetty",
          "kafka",
          "plain-peer",
          "start-up");

  private Headlines() {}

  public static List<Row> among(List<Row> rows) {
    return rows.stream()
        .filter(row -> IDS.contains(row.id()) && row.metric() != Metric.KERNEL_BYTES)
        .filter(row -> row.peer().name().startsWith("JDK "))
        .toList();
  }
}
