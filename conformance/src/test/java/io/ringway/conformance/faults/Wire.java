package io.ringway.conformance.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Await;
import io.ringway.internal.stats.Counter;
import java.util.concurrent.Callable;

/** One connection between two actors. */
record Wire(String name, Actor server, Actor client, int clientPort) {
  static Wire open(String name, Actor server, Actor client) throws Exception {
    return open(name, server, client, 0);
  }

  static Wire open(String name, Actor server, Actor client, int fromPort) throws Exception {
    int clientPort = (int) client.number("connect", name, server.port(), fromPort);
    assertThat(server.number("accept", name)).isEqualTo(clientPort);
    return new Wire(name, server, client, clientPort);
  }

  static Wire onRings(String name, Actor server, Actor client) throws Exception {
    return open(name, server, client).awaitRings();
  }

  Wire awaitRings() throws Exception {
    talkUntil("both directions are on rings", () -> server.usesRings(clientPort));
    return this;
  }

  /** The wait may include loading the native bindings, which is slow on a busy machine. */
  void talkUntil(String what, Callable<Boolean> condition) throws Exception {
    long deadline = System.nanoTime() + Await.PATIENCE.multipliedBy(3).toNanos();
    for (talk(); !condition.call(); talk()) {
      if (System.nanoTime() - deadline > 0) {
        String said = server.child.standardError() + client.child.standardError();
        throw new AssertionError("talked in vain until " + what + ". They said:\n" + said);
      }
      Thread.sleep(10);
    }
  }

  /** Sends a little each way, which has to arrive intact. */
  void talk() throws Exception {
    client.must("write", name, 1000);
    server.must("read", name, 1000);
    server.must("write", name, 1000);
    client.must("read", name, 1000);
  }

  /** Proves that the connection still works, and still over rings. */
  void assertUnharmed() throws Exception {
    long before = server.row(clientPort).get(Counter.RX_ACCELERATED_BYTES);
    talk();
    assertThat(server.row(clientPort).get(Counter.RX_ACCELERATED_BYTES)).isGreaterThan(before);
  }

  void close() throws Exception {
    client.must("close", name);
    server.must("close", name);
  }
}
