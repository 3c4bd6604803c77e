package io.ringway.benchmarks;

import io.ringway.benchmarks.suite.row.Units;
import io.ringway.benchmarks.workload.Result;
import io.ringway.benchmarks.workload.socket.PingPong;
import io.ringway.benchmarks.workload.socket.SocketWorkload;
import java.util.List;
import java.util.Locale;
import org.HdrHistogram.Histogram;
import picocli.CommandLine.Command;

@Command(name = "ping-pong", description = "Times round trips to a server, one at a time.")
final class PingPongCommand extends ClientCommand {
  private static final List<String> PERCENTILES = List.of("50", "90", "99", "99.9", "99.99");

  @Override
  SocketWorkload workload() {
    return new PingPong();
  }

  @Override
  void print(Result result) {
    Histogram latency = result.latency();
    out()
        .printf(
            Locale.ROOT,
            "%,d round trips in %s: %s%n",
            result.delivered(),
            Units.time((double) result.nanos()),
            Units.perSecond(result.messagesPerSecond()));
    line("min", latency.getMinValue());
    for (String percentile : PERCENTILES) {
      line("p" + percentile, latency.getValueAtPercentile(Double.parseDouble(percentile)));
    }
    line("max", latency.getMaxValue());
  }

  private void line(String name, long nanos) {
    out().printf("  %-7s %8s%n", name, Units.time((double) nanos));
  }
}
