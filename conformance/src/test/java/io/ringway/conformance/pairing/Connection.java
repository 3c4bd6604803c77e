package io.ringway.conformance.pairing;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.ProcessStats;
import io.ringway.conformance.kinds.Kind;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.parser.Row;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** A connection between two running {@link Partner}s, which counts what it is told to carry. */
final class Connection implements AutoCloseable {
  static final String DONE = "done";

  /** Far more calls than any socket makes before the stats list it. */
  private static final int GREETINGS_TO_BE_LISTED = 100;

  final Side client;
  final Side server;

  static final class Side {
    final Child child;
    final int port;
    long sent;
    private Side peer;

    private Side(Child child, String port) {
      this.child = child;
      this.port = Integer.parseInt(port);
    }

    /** Writes bytes, which the peer reads and checks. */
    void tell(int count) throws Exception {
      child.send("write " + count);
      peer.run("read " + count);
      assertThat(child.nextLine()).isEqualTo(DONE);
      sent += count;
    }

    void run(String command) throws Exception {
      assertThat(child.ask(command)).as(command).isEqualTo(DONE);
    }

    Row row() throws Exception {
      return listed().orElseThrow(() -> new AssertionError("the stats do not list port " + port));
    }

    /** Waits, since an event loop may hand bytes over before it has counted them. */
    void assertEveryByteIsCounted() throws Exception {
      Await.until(
          "the counts catch up",
          () -> row().get("tx_bytes") >= sent && row().get("rx_bytes") >= peer.sent);
      assertThat(row().get("tx_bytes")).isEqualTo(sent);
      assertThat(row().get("rx_bytes")).isEqualTo(peer.sent);
    }

    private Optional<Row> listed() throws Exception {
      return ProcessStats.of(child).connections().stream()
          .filter(row -> row.local().getPort() == port && row.remote().getPort() == peer.port)
          .findFirst();
    }

    private boolean usesRings() throws Exception {
      if (sent < GREETINGS_TO_BE_LISTED && listed().isEmpty()) {
        return false;
      }
      Row row = row();
      return row.get(Counter.RX_ACCELERATED_BYTES) > 0 && row.get(Counter.TX_ACCELERATED_BYTES) > 0;
    }
  }

  Connection(Child clientJvm, Kind clientKind, Child serverJvm, Kind serverKind) throws Exception {
    server = new Side(serverJvm, serverJvm.ask("listen " + serverKind));
    client = new Side(clientJvm, clientJvm.ask("connect " + clientKind + " " + server.port));
    client.peer = server;
    server.peer = client;
    server.run("accept");
  }

  List<Side> sides() {
    return List.of(client, server);
  }

  void greet() throws Exception {
    client.tell(1);
    server.tell(1);
  }

  void greetUntilOnRings() throws Exception {
    Await.until(
        "both directions are on rings",
        () -> {
          greet();
          return client.usesRings() && server.usesRings();
        });
  }

  @Override
  public void close() throws IOException {
    try {
      for (Side side : sides()) {
        if (side.child.isAlive()) {
          assertThat(side.child.ask("close")).isEqualTo(DONE);
        }
      }
    } catch (InterruptedException e) {
      throw new IOException(e);
    }
  }
}
