package io.ringway.benchmarks.suite.row;

import io.ringway.benchmarks.suite.pair.Round;
import io.ringway.benchmarks.suite.pair.Usage;
import io.ringway.benchmarks.workload.Result;
import io.ringway.benchmarks.workload.Shape;
import org.HdrHistogram.Histogram;

/** A figure that a round yields. */
public enum Metric {
  P50,
  P99,
  P99_9,
  RATE,
  /** The count itself, for a turn of a set length. */
  ROUND_TRIPS,
  BANDWIDTH,
  /** The busier process's share of one core. */
  CPU,
  /** The server's resident shared memory. */
  SHARED_MEMORY,
  /** The same, divided by the connections. */
  SHARED_MEMORY_EACH,
  /** Bytes that the client allocates in a round trip. */
  ALLOCATION,
  /** Read and write system calls of both processes in a round trip. */
  SYSTEM_CALLS,
  /** Bytes that the kernel's TCP carries for a request, between all the processes. */
  KERNEL_BYTES;

  double of(Round round, Shape shape) {
    Result result = round.result();
    Usage client = round.client();
    Usage server = round.server();
    return switch (this) {
      case P50 -> percentile(result, 50);
      case P99 -> percentile(result, 99);
      case P99_9 -> percentile(result, 99.9);
      case RATE -> result.messagesPerSecond();
      case ROUND_TRIPS -> (double) result.delivered();
      case BANDWIDTH -> result.bytesPerSecond();
      case CPU -> Math.max(client.cpuNanos(), server.cpuNanos()) / (double) result.nanos();
      case SHARED_MEMORY -> (double) server.sharedBytes();
      case SHARED_MEMORY_EACH -> server.sharedBytes() / (double) shape.connections();
      case ALLOCATION -> result.allocatedBytes() / (double) result.sent();
      case SYSTEM_CALLS ->
          (client.readCalls() + client.writeCalls() + server.readCalls() + server.writeCalls())
              / (double) result.sent();
      case KERNEL_BYTES -> round.tcpBytes() / (double) result.sent();
    };
  }

  public String format(double value) {
    return switch (this) {
      case P50, P99, P99_9 -> Units.time(value);
      case RATE -> Units.perSecond(value);
      case ROUND_TRIPS -> Units.count(value);
      case BANDWIDTH -> Units.bandwidth(value);
      case CPU -> Units.percent(value);
      case SHARED_MEMORY, SHARED_MEMORY_EACH, ALLOCATION, KERNEL_BYTES -> Units.size(value);
      case SYSTEM_CALLS -> Units.number(value);
    };
  }

  private static double percentile(Result result, double percentile) {
    Histogram latency = result.latency();
    return latency.getTotalCount() == 0
        ? Double.NaN
        : (double) latency.getValueAtPercentile(percentile);
  }
}
