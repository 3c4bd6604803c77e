package io.ringway.conformance.operations;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.ProcessStats;
import java.io.IOException;

/** A {@link Source} connected to a {@link Sink}. */
final class Pair implements AutoCloseable {
  final Child source;
  final Child sink;
  private final String port;

  Pair(Jvm sourceJvm, Jvm sinkJvm, int connections) throws Exception {
    source = sourceJvm.start(Source.class);
    sink = sinkJvm.start(Sink.class);
    port = sink.nextLine();
    connect(connections);
  }

  void connect(int connections) throws Exception {
    source.ask("connect " + port + " " + connections);
  }

  static Jvm ringway() {
    return Jvm.on(Jdk.first()).ringway();
  }

  /** Sends a little at a time until the source shows that reason for every connection. */
  void sendUntilReason(String reason) throws Exception {
    ProcessStats stats = ProcessStats.of(source);
    Await.until(
        "every connection shows " + reason,
        () -> {
          source.ask("send 100");
          return stats.connections().stream().allMatch(row -> row.reason().equals(reason));
        });
  }

  void sendUntilAccelerated() throws Exception {
    ProcessStats stats = ProcessStats.of(source);
    Await.until(
        "bytes go through a ring",
        () -> {
          source.ask("send 100");
          return stats.read().acceleratedBytes() > 0;
        });
  }

  /** Waits until the sink has checked every byte sent, and returns their number. */
  long awaitDelivery() throws Exception {
    String sent = source.ask("send 0");
    Await.until("the sink has " + sent + " bytes", () -> sink.ask("count").equals(sent));
    return Long.parseLong(sent);
  }

  /** Lets the child end normally, and returns its stderr. Its stdout must hold nothing more. */
  static String errorsAtExit(Child child) throws Exception {
    assertThat(child.finish()).as("standard output").isEmpty();
    return child.standardError();
  }

  @Override
  public void close() throws IOException {
    try (sink) {
      source.close();
    }
  }
}
