package io.ringway.conformance.containers;

import static io.ringway.conformance.containers.Container.PORT;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.kinds.Kind;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Reason;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Containers on different bridges, with a router that translates and filters between them. */
@Tag("slow")
class RoutedIT {
  private static final String CLIENT = "10.1.0.2";
  private static final String SERVER = "10.2.0.2";
  private static final String OTHER_SERVER = "10.2.0.3";
  private static final String PROXY = "10.3.0.2";
  private static final String SERVICE = "10.96.0.1";
  private static final String OTHER_SERVICE = "10.96.0.2";
  private static final int SERVICE_PORT = 80;

  @AutoClose private final Engine engine = new Engine();
  private Network network;
  private Container client;
  private Container server;

  @BeforeEach
  void startContainers() throws Exception {
    network = engine.network();
    client = engine.container(network.host(CLIENT)).start();
    server = engine.container(network.host(SERVER)).start().listen();
  }

  @Test
  void theFirewallDecidesWhoConnectsEvenBetweenPeersThatShareRings() throws Exception {
    Conversation earlier = client.call(SERVER, server);
    earlier.assertOnRings();
    long opened = server.stats().read().total(Counter.SOCKETS_OPENED);

    network.filter("tcp flags == syn reject with tcp reset");

    assertThat(client.ask("connect", Kind.CHANNEL, SERVER + ":" + PORT))
        .contains("ConnectException", "refused");
    earlier.assertOnRings();
    assertThat(server.stats().read().total(Counter.SOCKETS_OPENED)).isEqualTo(opened);
  }

  @Test
  void aPolicyAgainstUdpGivesBothEndsItsReasonUntilTheProbeIsOff() throws Exception {
    network.filter("meta l4proto udp drop");
    Container trusting =
        engine
            .container(network.host(OTHER_SERVER))
            .set("rendezvous.probe", false)
            .start()
            .listen();

    client.call(SERVER, server).assertOnKernel(Reason.UNPROVEN_PEER);
    client.call(OTHER_SERVER, trusting).assertOnRings();
  }

  @Test
  void aServiceAddressLeadsToRings() throws Exception {
    network.translateDestination(service(SERVICE, SERVER + ":" + PORT));
    for (int i = 0; i < 3; i++) {
      Conversation talk = callService(server);
      assertThat(talk.client.remote).isNotEqualTo(talk.server.local);
      talk.assertOnRings();
    }
  }

  /** They take turns, so the server that the client met last is always the wrong guess. */
  @Test
  void eachConnectionToAServiceJoinsTheBackEndThatAcceptedIt() throws Exception {
    Container other = engine.container(network.host(OTHER_SERVER)).start().listen();
    String inTurn = "numgen inc mod 2 map { 0 : %s, 1 : %s } : %d";
    network.translateDestination(service(SERVICE, inTurn.formatted(SERVER, OTHER_SERVER, PORT)));
    List<Conversation> all = new ArrayList<>();
    for (int i = 0; i < 6; i++) {
      all.add(callService(i % 2 == 0 ? server : other));
      all.get(i).assertOnRings();
    }
    Conversation.assertAllOnRings(all);
  }

  @Test
  void oneClientPortTowardsSeveralServicesJoinsEachToItsOwn() throws Exception {
    Container other = engine.container(network.host(OTHER_SERVER)).start().listen();
    server.listen(Kind.CHANNEL, PORT + 1);
    network.translateDestination(
        service(SERVICE, SERVER + ":" + PORT), service(OTHER_SERVICE, OTHER_SERVER + ":" + PORT));
    List<String> targets =
        List.of(
            SERVICE + ":" + SERVICE_PORT,
            OTHER_SERVICE + ":" + SERVICE_PORT,
            SERVER + ":" + (PORT + 1));

    // The first round meets through the folder, and the second as known peers.
    for (int port : new int[] {20_000, 20_001}) {
      List<End> calling = client.dial(port, targets);
      List<Conversation> all =
          List.of(
              new Conversation(calling.get(0), server.accept(PORT)),
              new Conversation(calling.get(1), other.accept(PORT)),
              new Conversation(calling.get(2), server.accept(PORT + 1)));
      assertThat(all)
          .extracting(talk -> talk.server.remote)
          .containsOnly(new InetSocketAddress(CLIENT, port));
      Conversation.assertAllOnRings(all);
    }
  }

  @Test
  void connectionsMadeInOneBurstEachJoinTheirOwnPeer() throws Exception {
    // The first burst meets through the folder, and the second as known peers.
    for (int burst = 0; burst < 2; burst++) {
      List<End> calling = client.dial(0, Collections.nCopies(24, SERVER + ":" + PORT));
      Map<InetSocketAddress, End> accepted = new HashMap<>();
      while (accepted.size() < calling.size()) {
        End end = server.accept(PORT);
        accepted.put(end.remote, end);
      }
      Conversation.assertAllOnRings(
          calling.stream().map(end -> new Conversation(end, accepted.get(end.local))).toList());
    }
  }

  @Test
  void masqueradingHidesTheClient() throws Exception {
    network.translateSource("ip saddr " + CLIENT + " masquerade");
    Conversation talk = client.call(SERVER, server);

    assertThat(talk.server.remote.getHostString()).isEqualTo("10.2.0.1");
    talk.assertOnKernel(Reason.PEER_NOT_FOUND);
  }

  /** Only the SYN then tells the two connections apart: their addresses and byte counts agree. */
  @Test
  void aProxyThatKeepsTheClientsAddressAndPortIsNotSkipped() throws Exception {
    Container proxy = engine.plainContainer(network.host(PROXY)).start().listen();
    network.translateSource("ip saddr %s ip daddr %s snat to %s".formatted(PROXY, SERVER, CLIENT));
    client.warmUp();
    server.warmUp();
    Conversation front = client.call(PROXY, proxy);
    End onward = proxy.dial(front.client.local.getPort(), List.of(SERVER + ":" + PORT)).get(0);
    var whole = new Conversation(front.client, List.of(front.server, onward), server.accept(PORT));

    assertThat(whole.server.remote).isEqualTo(whole.client.local);
    whole.assertOnKernel(Reason.PEER_NOT_FOUND);
  }

  @Test
  void aProxyWithRingwayHasRingsOnEachSideAndCarriesEveryByte() throws Exception {
    Container proxy = engine.container(network.host(PROXY)).start().listen();
    Conversation front = client.call(PROXY, proxy);
    Conversation back = proxy.call(SERVER, server);

    new Conversation(front.client, List.of(front.server, back.client), back.server).assertOnRings();

    assertThat(front.isAccelerated()).isTrue();
    assertThat(back.isAccelerated()).isTrue();
  }

  private Conversation callService(Container backEnd) throws Exception {
    return new Conversation(
        client.connect(Kind.CHANNEL, SERVICE, SERVICE_PORT), backEnd.accept(PORT));
  }

  private static String service(String address, String backEnd) {
    return "ip daddr %s tcp dport %d dnat to %s".formatted(address, SERVICE_PORT, backEnd);
  }
}
