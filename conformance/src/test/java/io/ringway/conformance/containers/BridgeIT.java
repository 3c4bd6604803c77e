package io.ringway.conformance.containers;

import static io.ringway.conformance.containers.Container.PORT;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.NetworkNamespace;
import io.ringway.conformance.kinds.Kind;
import io.ringway.internal.stats.Reason;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Two containers on one bridge. */
@Tag("slow")
class BridgeIT {
  private static final String CLIENT = "10.1.0.2";
  private static final String SERVER = "10.1.0.3";
  private static final String SERVER_IPV6 = "fd00:1::3";

  @AutoClose private final Engine engine = new Engine();
  private NetworkNamespace clientHost;
  private NetworkNamespace serverHost;

  @BeforeEach
  void layTheBridge() throws IOException {
    Network network = engine.network();
    clientHost = network.host(CLIENT);
    serverHost = network.host(SERVER);
  }

  @ParameterizedTest
  @MethodSource("io.ringway.conformance.harness.Jdk#all")
  @Tag("smoke")
  void mountingOneFolderIsAllThatRingsNeed(Jdk jdk) throws Exception {
    Container client = engine.container(Jvm.on(jdk).agent().in(clientHost)).start();
    Container server = engine.container(Jvm.on(jdk).agent().in(serverHost)).start().listen();

    Conversation talk = client.call(SERVER, server);
    talk.assertOnRings();
    talk.hangUp();

    for (String kind : List.of("net", "pid", "mnt", "ipc")) {
      assertThat(
              List.of(
                  client.namespace(kind),
                  server.namespace(kind),
                  Files.readSymbolicLink(Path.of("/proc/self/ns", kind))))
          .doesNotHaveDuplicates();
    }
  }

  @Test
  void anyTwoKindsPairOnRingsOverIpv4AndIpv6() throws Exception {
    Container client = engine.container(Jvm.on(Jdk.first()).agent().in(clientHost)).start();
    Container server = engine.container(Jvm.on(Jdk.first()).agent().in(serverHost)).start();
    int port = PORT;
    for (String address : List.of(SERVER, SERVER_IPV6)) {
      for (Kind from : Kind.values()) {
        for (Kind to : Kind.values()) {
          // The client knows no server at a new port, so each pair meets through the folder.
          server.listen(to, ++port);
          var talk = new Conversation(client.connect(from, address, port), server.accept(port));
          talk.assertOnRings();
          talk.hangUp();
        }
      }
    }
  }

  /** An offer lasts some 20 ms, which a busy machine may miss, so the test counts those taken. */
  @Test
  void shortConnectionsBetweenKnownPeersReachRingsWithNoHandshake() throws Exception {
    Container client = engine.container(clientHost).set("log.level", "control").start();
    Container server = engine.container(serverHost).start().listen();
    client.call(SERVER, server).assertOnRings();
    assertThat(controlMessages(client)).isPositive();

    AtomicInteger unaided = new AtomicInteger();
    Await.until(
        "20 short connections have reached rings with no message",
        () -> {
          long before = controlMessages(client);
          Conversation talk = client.call(SERVER, server);
          for (int request = 0; request < 10; request++) {
            talk.greet();
          }
          boolean met = talk.isAccelerated() && controlMessages(client) == before;
          talk.hangUp();
          return met && unaided.incrementAndGet() == 20;
        });
  }

  private static long controlMessages(Container container) throws IOException {
    return container
        .child
        .standardError()
        .lines()
        .filter(line -> line.contains(" control "))
        .count();
  }

  @Test
  void eagerEndsGetRingsBeforeAnyTraffic() throws Exception {
    Container client = engine.container(clientHost).set("upgrade", "eager").start();
    Container server = engine.container(serverHost).set("upgrade", "eager").start().listen();
    for (int i = 0; i < 10; i++) {
      // The server is already waiting, so it may ask before the client's connect has returned.
      server.send("accept", PORT);
      End calling = client.connect(Kind.CHANNEL, SERVER, PORT);
      Conversation talk = new Conversation(calling, new End(server, server.child.nextLine()));
      for (End end : talk.ends()) {
        Await.until("a silent end has its link", end::hasLink);
      }
      talk.assertOnRings();
      talk.hangUp();
    }
  }

  @Test
  void anEagerServerAsksAgainIfItsClientHadNotFinishedConnecting() throws Exception {
    Container client =
        engine.container(clientHost).set("upgrade", "eager").set("log.level", "control").start();
    Container server = engine.container(serverHost).set("upgrade", "eager").start().listen();
    client.call(SERVER, server).assertOnRings();

    client.run("begin-connect", SERVER + ":" + PORT);
    long before = declines(client);
    End accepted = server.accept(PORT);
    Await.until("the client has declined", () -> declines(client) > before);
    Conversation talk = new Conversation(new End(client, client.ask("finish-connect")), accepted);

    for (End end : talk.ends()) {
      Await.until("a silent end has its link", end::hasLink);
    }
    talk.assertOnRings();
  }

  private static long declines(Container container) throws IOException {
    return container
        .child
        .standardError()
        .lines()
        .filter(line -> line.contains("DECLINED"))
        .count();
  }

  @Test
  void udpStaysOnTheKernelWhileTcpIsOnRings() throws Exception {
    Container client = engine.container(clientHost).start();
    Container server = engine.container(serverHost).start().listen();
    client.call(SERVER, server).assertOnRings();

    new Datagrams(client, CLIENT, server, SERVER).assertOnKernel(Reason.REMOTE_PEER);
  }

  @Test
  void aPlainPeerIsNotFound() throws Exception {
    Container plain = engine.plainContainer(clientHost).start();
    Container accelerated = engine.container(serverHost).start().listen();

    plain.call(SERVER, accelerated).assertOnKernel(Reason.PEER_NOT_FOUND);
    accelerated.call(CLIENT, plain.listen()).assertOnKernel(Reason.PEER_NOT_FOUND);
  }

  @ParameterizedTest(name = "at the {0}")
  @ValueSource(strings = {"client", "server"})
  void withTimestampsOffNothingIsProved(String end) throws Exception {
    Network.shell(
        end.equals("client") ? clientHost : serverHost,
        "echo 0 >/proc/sys/net/ipv4/tcp_timestamps");
    Container client = engine.container(clientHost).start();
    Container server = engine.container(serverHost).start().listen();

    client.call(SERVER, server).assertOnKernel(Reason.UNPROVEN_PEER);
  }

  @Test
  void containersOfOnePodGetRingsForTcpWithNoFolderButNotForUdp() throws Exception {
    Container client = engine.container(serverHost).withNoVolume().start();
    Container server = engine.container(serverHost).withNoVolume().start().listen();

    for (String address : List.of("127.0.0.1", "::1", SERVER)) {
      client.call(address, server).assertOnRings();
    }
    new Datagrams(client, "127.0.0.1", server, "127.0.0.1").assertOnKernel(Reason.UNPROVEN_PEER);
  }
}
