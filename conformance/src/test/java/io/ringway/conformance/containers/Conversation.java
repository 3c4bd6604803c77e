package io.ringway.conformance.containers;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Await;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.parser.Row;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;

/** Two ends that should hear each other. No message is like any other, here or elsewhere. */
final class Conversation {
  /** More than a ring holds. */
  private static final int BULK_BYTES = 300_000;

  private static final int GREETING_BYTES = 16;
  private static final AtomicInteger BEGUN = new AtomicInteger();

  final End client;
  final End server;

  private final int number = BEGUN.incrementAndGet();
  private final List<End> proxy;
  private int messages;

  Conversation(End client, End server) {
    this(client, List.of(), server);
  }

  /** A proxy has two ends: the client's peer, and then the server's. */
  Conversation(End client, List<End> proxy, End server) {
    this.client = client;
    this.proxy = proxy;
    this.server = server;
  }

  void greet() throws Exception {
    exchange(GREETING_BYTES);
  }

  void greetUntil(String what, Callable<Boolean> condition) throws Exception {
    greetUntil(what, List.of(this), condition);
  }

  /** All keep in step, so their byte counts do not tell them apart. */
  static void greetUntil(String what, List<Conversation> all, Callable<Boolean> condition)
      throws Exception {
    try {
      Await.until(
          what,
          () -> {
            for (Conversation each : all) {
              each.greet();
            }
            return condition.call();
          });
    } catch (AssertionError e) {
      StringBuilder message = new StringBuilder(e.getMessage());
      for (Conversation each : all) {
        for (End end : each.ends()) {
          message.append('\n').append(end.container.isPlain() ? "plain" : end.describe());
        }
      }
      throw new AssertionError(message.toString(), e);
    }
  }

  boolean isAccelerated() throws Exception {
    return client.isAcceleratedBothWays() && server.isAcceleratedBothWays();
  }

  void greetUntilOnRings() throws Exception {
    greetUntil("both directions have left the kernel", this::isAccelerated);
  }

  void assertOnRings() throws Exception {
    assertTakes("shm");
  }

  static void assertAllOnRings(List<Conversation> all) throws Exception {
    greetUntil(
        "every connection has left the kernel",
        all,
        () -> {
          for (Conversation each : all) {
            if (!each.isAccelerated()) {
              return false;
            }
          }
          return true;
        });
    for (Conversation each : all) {
      each.assertOnRings();
    }
  }

  void assertTakes(String path) throws Exception {
    greetUntilOnRings();
    exchange(BULK_BYTES);
    for (End end : ends()) {
      // An event loop may hand bytes over before it has counted them.
      Await.until(
          "the bulk is counted", () -> end.count(Counter.RX_ACCELERATED_BYTES) > BULK_BYTES);
      assertThat(end.row().orElseThrow().path()).isEqualTo(path);
    }
  }

  /** Every end that has Ringway must give the reason. */
  void assertOnKernel(Reason reason) throws Exception {
    for (End end : endsWithRingway()) {
      greetUntil("the reason is " + reason.key(), () -> end.has(reason));
    }
    assertOnKernel();
    for (End end : endsWithRingway()) {
      assertThat(end.row().orElseThrow().reason()).isEqualTo(reason.key());
    }
  }

  void assertOnKernel() throws Exception {
    exchange(BULK_BYTES);
    assertThat(endsWithRingway()).isNotEmpty();
    for (End end : endsWithRingway()) {
      Row row = end.row().orElseThrow();
      assertThat(row.path()).isEqualTo("kernel");
      assertThat(row.get(Counter.RX_KERNEL_BYTES)).isGreaterThan(BULK_BYTES);
      assertThat(row.get(Counter.RX_ACCELERATED_BYTES)).isZero();
      assertThat(row.get(Counter.TX_ACCELERATED_BYTES)).isZero();
    }
  }

  void hangUp() throws Exception {
    client.container.run("close", client.number);
    server.container.run("end", server.number);
    server.container.run("close", server.number);
  }

  List<End> ends() {
    return List.of(client, server);
  }

  private List<End> endsWithRingway() {
    return ends().stream().filter(end -> !end.container.isPlain()).toList();
  }

  private void exchange(int bytes) throws Exception {
    tell(client, server, bytes);
    tell(server, client, bytes);
  }

  private void tell(End from, End to, int bytes) throws Exception {
    String name = "connection-" + number + "-message-" + ++messages;
    from.container.send("write", from.number, name, bytes);
    if (!proxy.isEmpty()) {
      End in = proxy.get(from == client ? 0 : 1);
      End out = proxy.get(from == client ? 1 : 0);
      in.container.send("pass", in.number, out.number, bytes);
    }
    to.container.send("read", to.number, name, bytes);
    assertThat(to.container.child.nextLine()).isEqualTo(Tenant.DONE);
    assertThat(from.container.child.nextLine()).isEqualTo(Tenant.DONE);
    if (!proxy.isEmpty()) {
      assertThat(proxy.get(0).container.child.nextLine()).isEqualTo(Tenant.DONE);
    }
  }
}
