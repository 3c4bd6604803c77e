package io.ringway.conformance.containers;

import static io.ringway.conformance.containers.Container.PORT;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.NetworkNamespace;
import io.ringway.conformance.kinds.Kind;
import io.ringway.internal.stats.Reason;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Two networks with the same addresses and the same ports, whose containers share one folder. */
@Tag("slow")
class TwinNetworksIT {
  private static final String CLIENT = "10.1.0.2";
  private static final String SERVER = "10.1.0.3";
  private static final List<String> TARGET = List.of(SERVER + ":" + PORT);
  private static final int CLIENT_PORT = 20_000;

  /** With a read and a write in each, they reach the default of ringway.upgrade.after. */
  private static final int GREETINGS_TO_ASK = 4;

  /** Linux gives twins one timestamp clock, so only the time between their SYNs parts them. */
  private static final long APART_MILLIS = 50;

  @AutoClose private final Engine engine = new Engine();

  private record Twin(Container client, Container server) {
    Conversation call(int fromPort) throws Exception {
      End calling = client.dial(fromPort, TARGET).get(0);
      Thread.sleep(APART_MILLIS);
      return new Conversation(calling, server.accept(PORT));
    }
  }

  @Test
  void eachConnectionJoinsThePeerOnItsOwnNetwork() throws Exception {
    Twin first = twin(true, true);
    Twin second = twin(true, true);

    // The first round meets through the folder, and the second as known peers.
    for (int port : new int[] {CLIENT_PORT, CLIENT_PORT + 1}) {
      List<Conversation> both = List.of(first.call(port), second.call(port));
      assertThat(both.get(0).server.remote).isEqualTo(both.get(1).server.remote);
      Conversation.assertAllOnRings(both);
    }
  }

  @Test
  void aClientAndAServerWithPlainPeersDoNotTakeEachOtherForThem() throws Exception {
    Twin first = twin(true, false);
    Twin second = twin(false, true);

    List<Conversation> both = List.of(first.call(CLIENT_PORT), second.call(CLIENT_PORT));

    Conversation.greetUntil(
        "both have searched",
        both,
        () ->
            both.get(0).client.has(Reason.PEER_NOT_FOUND)
                && both.get(1).server.has(Reason.PEER_NOT_FOUND));
    for (Conversation talk : both) {
      talk.assertOnKernel(Reason.PEER_NOT_FOUND);
    }
  }

  @Test
  void twinsThatConnectAtOneMomentAreNeverCrossed() throws Exception {
    Twin first = twin(true, true);
    Twin second = twin(true, true);
    for (Twin each : List.of(first, second)) {
      // The client then shows itself in the folder, but knows no server at the usual port.
      each.server.listen(Kind.CHANNEL, PORT + 1);
      End calling = each.client.connect(Kind.CHANNEL, SERVER, PORT + 1);
      new Conversation(calling, each.server.accept(PORT + 1)).assertOnRings();
    }
    List<Conversation> both = callTogether(first, second, CLIENT_PORT);

    // A busy machine may part the two SYNs, and then rings are right.
    for (Conversation talk : both) {
      Conversation.greetUntil(
          "it is on rings or in doubt",
          both,
          () ->
              talk.isAccelerated()
                  || talk.client.has(Reason.UNPROVEN_PEER)
                  || talk.server.has(Reason.UNPROVEN_PEER));
    }
    for (Conversation talk : both) {
      if (talk.isAccelerated()) {
        talk.assertOnRings();
      } else {
        talk.assertOnKernel();
      }
    }
  }

  /** Only a wrong join can give a link here, so the test looks for one before more bytes move. */
  @Test
  @Timeout(120)
  void twinsWithPlainPeersAreNotJoinedEvenIfTheyConnectAtOneMoment() throws Exception {
    Twin first = twin(true, false);
    Twin second = twin(false, true);
    // A busy machine often parts the two SYNs, so there are several rounds.
    for (int port = CLIENT_PORT; port < CLIENT_PORT + 8; port++) {
      List<Conversation> both = callTogether(first, second, port);
      for (int i = 0; i < GREETINGS_TO_ASK; i++) {
        both.get(0).greet();
        both.get(1).greet();
      }
      for (End end : List.of(both.get(0).client, both.get(1).server)) {
        Await.until(
            "the search has an outcome",
            () -> end.hasLink() || end.has(Reason.PEER_NOT_FOUND) || end.has(Reason.UNPROVEN_PEER));
        assertThat(end.hasLink()).as("%s is joined to the other network", end.describe()).isFalse();
      }
    }
  }

  private static List<Conversation> callTogether(Twin first, Twin second, int fromPort)
      throws Exception {
    long moment = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(200);
    first.client.dialAt(moment, fromPort, TARGET);
    second.client.dialAt(moment, fromPort, TARGET);
    return List.of(
        new Conversation(first.client.dialled().get(0), first.server.accept(PORT)),
        new Conversation(second.client.dialled().get(0), second.server.accept(PORT)));
  }

  private Twin twin(boolean clientHasRingway, boolean serverHasRingway) throws Exception {
    Network network = engine.network();
    Container client = start(network.host(CLIENT), clientHasRingway);
    Container server = start(network.host(SERVER), serverHasRingway);
    for (Container each : List.of(client, server)) {
      if (!each.isPlain()) {
        each.warmUp();
      }
    }
    return new Twin(client, server.listen());
  }

  private Container start(NetworkNamespace host, boolean withRingway) throws IOException {
    return (withRingway ? engine.container(host) : engine.plainContainer(host)).start();
  }
}
