package io.ringway.conformance.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Arenas;
import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.ProcessStats;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Scope;
import io.ringway.internal.stats.parser.Row;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.stream.Stream;

/** A running {@link Puppet}, and what can be seen of it from outside. */
final class Actor implements AutoCloseable {
  static final long FOREVER = Long.MAX_VALUE;
  static final String RESET = "Connection reset";
  static final String RESET_ON_WRITE = "Connection reset by peer";

  final Child child;
  private ProcessStats stats;
  private int port;

  Actor() throws IOException {
    this(eager());
  }

  Actor(Jvm jvm) throws IOException {
    child = jvm.start(Puppet.class);
  }

  /** These JVMs live for seconds, too short for the second compiler to repay its CPU. */
  static Jvm brief(Jdk jdk) {
    return Jvm.on(jdk).option("-XX:TieredStopAtLevel=1").lifetime(Duration.ofMinutes(10));
  }

  static Jvm eager() {
    return brief(Jdk.first()).ringway().set("upgrade", "eager");
  }

  String ask(Object... words) throws Exception {
    return child.ask(String.join(" ", Stream.of(words).map(String::valueOf).toList()));
  }

  long number(Object... words) throws Exception {
    return Long.parseLong(ask(words));
  }

  void must(Object... words) throws Exception {
    assertThat(ask(words)).as(Arrays.toString(words)).isEqualTo(Puppet.OK);
  }

  int port() throws Exception {
    return port != 0 ? port : listenOn(0);
  }

  int listenOn(int wanted) throws Exception {
    port = (int) number("listen", wanted);
    return port;
  }

  /** Whether a connection waits to be accepted. */
  boolean isCalled() throws Exception {
    return number("pending", "-") > 0;
  }

  ProcessStats stats() throws Exception {
    if (stats == null) {
      stats = ProcessStats.of(child);
    }
    return stats;
  }

  /** The newest open connection with this port at either end. */
  Row row(int clientPort) throws Exception {
    return stats().connections().stream()
        .filter(row -> row.local().getPort() == clientPort || row.remote().getPort() == clientPort)
        .reduce((older, newer) -> newer)
        .orElseThrow();
  }

  boolean usesRings(int clientPort) throws Exception {
    return usesRings(row(clientPort));
  }

  static boolean usesRings(Row row) {
    return row.get(Counter.RX_ACCELERATED_BYTES) > 0 && row.get(Counter.TX_ACCELERATED_BYTES) > 0;
  }

  Arenas arenas() {
    return new Arenas(child.pid());
  }

  /** The links that this process holds. */
  int links() throws Exception {
    return stats().read().openRows(Scope.RING).size();
  }

  /** The pages of the links whose slots this process chose, and what its lanes have grown by. */
  long poolInUse() throws Exception {
    return stats().read().total(Counter.POOL_IN_USE);
  }

  Footprint footprint() {
    return new Footprint(child.pid());
  }

  @Override
  public void close() throws IOException {
    try (child) {
      assertThat(child.standardError()).doesNotContain("a service task failed");
    }
  }
}
