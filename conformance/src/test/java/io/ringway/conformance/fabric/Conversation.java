package io.ringway.conformance.fabric;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.FabricHosts;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.Prerequisite;
import io.ringway.conformance.harness.ProcessStats;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.parser.Row;
import java.io.IOException;
import java.util.List;
import java.util.function.Predicate;

/** Two {@link Host}s, each in a namespace of its own. Adjust the JVMs, then {@link #start}. */
final class Conversation implements AutoCloseable {
  final FabricHosts hosts = new FabricHosts();
  final Jvm serverJvm = hosts.onNear(Jvm.on(Jdk.first()).ringway());
  final Jvm clientJvm = hosts.onFar(Jvm.on(Jdk.last()).ringway());
  Child server;
  Child client;

  Conversation() throws IOException {}

  void start() throws Exception {
    server = serverJvm.start(Host.class, "listen", FabricHosts.NEAR);
    assertThat(server.nextLine()).isEqualTo("listening");
    client = clientJvm.start(Host.class, "connect", FabricHosts.NEAR);
  }

  void startOnTheFabric() throws Exception {
    start();
    talkUntil(
        "all bytes take the fabric",
        List.of(server, client),
        row ->
            row.path().equals("ucx")
                && row.get(Counter.RX_ACCELERATED_BYTES) > 0
                && row.get(Counter.TX_ACCELERATED_BYTES) > 0);
  }

  /** Also shows that the connections carry bulk data there, and that none took the fabric. */
  void assertStaysOnKernel(Reason reason, Child... knowing) throws Exception {
    talkUntil("the reason is " + reason, List.of(knowing), r -> r.reason().equals(reason.key()));
    transfer(client, server, 0, 1 << 20);
    for (Child end : List.of(server, client)) {
      assertThat(ProcessStats.of(end).read().acceleratedBytes()).isZero();
    }
  }

  void transfer(Child from, Child to, int connection, long bytes) throws Exception {
    to.send("read " + connection + " " + bytes);
    assertThat(from.ask("write " + connection + " " + bytes)).isEqualTo(Long.toString(bytes));
    assertThat(to.nextLine()).isEqualTo(bytes + " read");
  }

  /** Drops the packets that match, as they enter either namespace. */
  void drop(String match) throws IOException {
    Prerequisite.run("nftables", "nft", "--version");
    String rules =
        "table inet cut { chain input { type filter hook input priority 0; %s drop; }; }"
            .formatted(match);
    hosts.near().run("nft", rules);
    hosts.far().run("nft", rules);
  }

  /** The kernel's connections and the handshake still get through. */
  void dropTheFabricAlone() throws IOException {
    drop("tcp sport %1$d accept; tcp dport %1$d accept; meta l4proto tcp".formatted(Host.PORT));
  }

  private void talkUntil(String what, List<Child> ends, Predicate<Row> condition) throws Exception {
    try {
      Await.until(what, () -> holdsAfterAnExchange(ends, condition));
    } catch (AssertionError e) {
      for (Child end : List.of(server, client)) {
        e.addSuppressed(
            new AssertionError(ProcessStats.of(end).connections() + end.standardError()));
      }
      throw e;
    }
  }

  private boolean holdsAfterAnExchange(List<Child> ends, Predicate<Row> condition)
      throws Exception {
    Thread.sleep(10);
    for (int i = 0; i < Host.CONNECTIONS; i++) {
      transfer(client, server, i, 1);
      transfer(server, client, i, 1);
    }
    for (Child end : ends) {
      if (!ProcessStats.of(end).connections().stream().allMatch(condition)) {
        return false;
      }
    }
    return true;
  }

  @Override
  public void close() throws IOException {
    try (hosts) {
      for (Child end : new Child[] {client, server}) {
        if (end != null) {
          end.close();
        }
      }
    }
  }
}
