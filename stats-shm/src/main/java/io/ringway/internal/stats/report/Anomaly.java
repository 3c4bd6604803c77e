package io.ringway.internal.stats.report;

import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Scope;
import io.ringway.internal.stats.Sum;
import io.ringway.internal.stats.parser.Row;
import io.ringway.internal.stats.parser.Snapshot;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * The counts that a healthy run leaves at zero. Back-pressure and plain peers are not among them.
 */
public enum Anomaly {
  OUT_OF_BUFFER_DROPS(
      Counter.RING_OUT_OF_BUFFER_DROPS,
      "Out-of-buffer drops",
      "Datagrams came faster than the program read them. Read sooner, raise SO_RCVBUF, or size the ring yourself with ringway.rq.depth and ringway.cq.depth. On AF_XDP, raise ringway.xdp.depth."),
  SOFTWARE_DROPS(
      Counter.RING_SOFTWARE_DROPS,
      "Software drops",
      "Datagrams reached a ring, but their socket was full, or they were unread when it closed or connected or its process ended. Read them sooner, raise ringway.xdp.depth if an AF_XDP socket was full, or keep the socket on the kernel with ringway.exclude. In a sender they mean that the receiver was killed or exited."),
  KERNEL_DROPS(
      Counter.RING_KERNEL_DROPS,
      "Kernel drops",
      "Datagrams came through the kernel, most likely faster than the program read them. Read sooner, or raise SO_RCVBUF and net.core.rmem_max. On one host, ringway.upgrade=eager at both ends puts even the first on a ring."),
  KERNEL_DISCARDS(
      Counter.RING_KERNEL_DISCARDS,
      "Kernel discards",
      "Datagrams were unread in the kernel's queue when their socket closed or connected or its process ended. Read them first. If the program means to leave them, ringway.report=off silences this report."),
  BUFFER_EXHAUSTION(
      Counter.POOL_FAILED_REQUESTS,
      "Buffer exhaustion",
      "A pool refused requests, so connections stayed on the kernel, went back to it for a while, or felt back-pressure. No data was lost."),
  LOST_PEERS(
      Counter.RING_LOST_PEERS,
      "Lost peers",
      "A peer on the fabric died or fell silent, and its connections were reset. Check the peer and the link, and raise ringway.fabric.timeout if it was only paused."),
  ERROR_COMPLETIONS(
      Counter.RING_ERROR_COMPLETIONS,
      "Error completions",
      "A peer or device wrote a failed or invalid completion. The log and ringway-stats errors name the cause. On AF_XDP check the link; otherwise keep the peer on the kernel with ringway.exclude until it is mended.");

  /** An anomaly that happened, and the rings or pools known to have a part in it, worst first. */
  public record Finding(Anomaly anomaly, long count, List<Row> places) {}

  private static final List<Anomaly> ALL = List.of(values());

  private final Counter counter;
  private final String title;
  private final String advice;

  Anomaly(Counter counter, String title, String advice) {
    this.counter = counter;
    this.title = title;
    this.advice = advice;
  }

  public Counter counter() {
    return counter;
  }

  public String title() {
    return title;
  }

  public String advice() {
    return advice;
  }

  public static List<Finding> findings(Snapshot snapshot) {
    List<Finding> findings = new ArrayList<>();
    for (Anomaly anomaly : ALL) {
      Counter counter = anomaly.counter;
      if (snapshot.total(counter) > 0) {
        List<Row> places =
            snapshot.rows().stream()
                .filter(row -> row.get(counter) > 0)
                .sorted(Comparator.comparingLong((Row row) -> row.get(counter)).reversed())
                .toList();
        findings.add(new Finding(anomaly, snapshot.total(counter), places));
      }
    }
    return findings;
  }

  /** Whether anything but zero in the counter of this name is bad news. */
  public static boolean isCountedBy(String key) {
    return key.equals(Sum.RX_DROPS.key())
        || ALL.stream().anyMatch(anomaly -> anomaly.counter.key().equals(key));
  }

  /** Whether one ring or pool, whose counts are given, had a part in any anomaly. */
  public static boolean anyIn(Scope scope, ToLongFunction<Counter> counts) {
    for (Anomaly anomaly : ALL) {
      if (anomaly.counter.scope() == scope && counts.applyAsLong(anomaly.counter) > 0) {
        return true;
      }
    }
    return false;
  }
}
