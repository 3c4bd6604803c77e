package io.ringway.benchmarks;

import io.ringway.benchmarks.suite.row.Units;
import io.ringway.benchmarks.workload.Result;
import io.ringway.benchmarks.workload.socket.OneWay;
import io.ringway.benchmarks.workload.socket.SocketWorkload;
import java.util.Locale;
import picocli.CommandLine.Command;

@Command(name = "throughput", description = "Sends one way, and reports what the server received.")
final class ThroughputCommand extends ClientCommand {
  @Override
  SocketWorkload workload() {
    return new OneWay();
  }

  @Override
  void print(Result result) {
    out()
        .printf(
            Locale.ROOT,
            "%,d messages delivered in %s: %s, %s; %,d lost%n",
            result.delivered(),
            Units.time((double) result.nanos()),
            Units.perSecond(result.messagesPerSecond()),
            Units.bandwidth(result.bytesPerSecond()),
            result.sent() - result.delivered());
  }
}
