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

  void talkUntil(String what, Callable<Boolean> condition) throws Exception {
    try {
      Await.until(
          what,
          () -> {
            talk();
            return condition.call();
          });
    } catch (AssertionError e) {
      throw new AssertionError(e.getMessage() + "; the server has " + server.row(clientPort), e);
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
