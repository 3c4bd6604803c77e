package io.ringway.conformance.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Background;
import io.ringway.conformance.harness.Command;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.NetworkNamespace;
import io.ringway.conformance.harness.Prerequisite;
import io.ringway.internal.stats.Reason;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A link joins the two ends of one TCP connection, wherever they are, and nothing else. */
@Tag("slow")
class PairingIT {
  private static final int PORT = 7000;

  @Test
  @Tag("smoke")
  void aProxyIsNotSkipped() throws Exception {
    try (Actor server = new Actor(auto());
        Actor client = new Actor(auto());
        ServerSocket proxy = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      int clientPort = (int) client.number("connect", "proxied", proxy.getLocalPort(), 0);
      try (Socket front = proxy.accept();
          Socket back = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
        Background<Long> up = relay(front, back);
        Background<Long> down = relay(back, front);
        int proxyPort = (int) server.number("accept", "proxied");
        Wire wire = new Wire("proxied", server, client, clientPort);
        wire.talkUntil(
            "both ends have asked in vain",
            () ->
                has(client, clientPort, Reason.PLAIN_PEER)
                    && has(server, proxyPort, Reason.PLAIN_PEER));
        Wire.onRings("direct", server, client);
        wire.talk();
        wire.close();

        assertThat(up.result()).isEqualTo(server.number("received", "proxied"));
        assertThat(down.result()).isEqualTo(client.number("received", "proxied"));
      }
    }
  }

  private static Background<Long> relay(Socket from, Socket to) {
    return Background.call(() -> from.getInputStream().transferTo(to.getOutputStream()));
  }

  @Test
  void listenersThatShareAPortEachGetTheirOwnConnections() throws Exception {
    try (NetworkNamespace network = NetworkNamespace.create();
        Actor first = new Actor(Actor.eager().in(network));
        Actor second = new Actor(Actor.eager().in(network));
        Actor client = new Actor(Actor.eager().in(network))) {
      first.listenOn(PORT);
      second.listenOn(PORT);
      Set<Actor> served = new HashSet<>();
      for (int i = 0; i < 8 || (served.size() < 2 && i < 64); i++) {
        String name = "shared-" + i;
        int clientPort = (int) client.number("connect", name, PORT, 0);
        Await.until("a listener has it", () -> first.isCalled() || second.isCalled());
        Actor server = first.isCalled() ? first : second;
        assertThat(server.number("accept", name)).isEqualTo(clientPort);
        new Wire(name, server, client, clientPort).awaitRings();
        served.add(server);
      }
      assertThat(served).hasSize(2);
    }
  }

  @Test
  void containersThatShareOnlyTheNetworkGetRingsAndNewsOfDeath() throws Exception {
    try (Actor server = new Actor(container());
        Actor client = new Actor(container())) {
      Wire.onRings("contained", server, client).assertUnharmed();
      server.must("block", "read", "contained", Actor.FOREVER);
      client.child.kill();

      assertThat(server.ask("join", "contained")).isEqualTo(Puppet.END);
    }
  }

  private static Jvm container() {
    List<String> unshare =
        List.of("unshare", "--pid", "--kill-child", "--mount", "--mount-proc", "--ipc", "--uts");
    Prerequisite.run(
        "the right to make namespaces", "sh", "-c", String.join(" ", unshare) + " true");
    String ownShm = "mount -t tmpfs tmpfs /dev/shm && exec \"$@\"";
    return Actor.eager().prefix(unshare).prefix(List.of("sh", "-c", ownShm, "sh"));
  }

  /** The old connection's server end still waits at the name when the tuple comes round again. */
  @Test
  void aReusedTupleNeverPairsTwoConnections() throws Exception {
    try (NetworkNamespace network = NetworkNamespace.create();
        Actor server = new Actor(auto().set("upgrade.after", 1).in(network));
        Actor client = new Actor(auto().set("upgrade.after", 1).in(network))) {
      server.listenOn(PORT);
      Wire.onRings("warm", server, client);
      int reused = PORT + 1;
      Wire.open("old", server, client, reused);
      server.must("write", "old", 1);
      Await.until("the old end waits", () -> server.footprint().seesRendezvousFor(reused));
      client.must("abort", "old");

      Wire fresh = Wire.open("fresh", server, client, reused);
      client.must("write", "fresh", 1000);
      Await.until("the two have met", () -> has(client, reused, Reason.HANDSHAKE_FAILED));

      assertThat(server.links()).isOne();
      assertThat(server.ask("read", "old", 1)).isEqualTo(Actor.RESET);
      fresh.awaitRings().assertUnharmed();
    }
  }

  @Test
  void trustMustBeMutual() throws Exception {
    assertUntrusted(auto().set("trust.uids", 54_321), auto().asUser(54_321));
  }

  @Test
  void theOverflowUidIsNotTrustedEvenByItself() throws Exception {
    int overflow = Integer.parseInt(Command.run("cat", "/proc/sys/kernel/overflowuid"));
    assertUntrusted(auto().asUser(overflow).set("trust.uids", overflow), auto().asUser(overflow));
  }

  private static void assertUntrusted(Jvm serverJvm, Jvm clientJvm) throws Exception {
    try (Actor server = new Actor(serverJvm);
        Actor client = new Actor(clientJvm)) {
      Wire wire = Wire.open("untrusted", server, client);
      int port = wire.clientPort();
      wire.talkUntil(
          "both ends know why",
          () -> has(server, port, Reason.UNTRUSTED_UID) && has(client, port, Reason.UNTRUSTED_UID));

      assertThat(server.footprint().maps("memfd:ringway")).isFalse();
      assertThat(client.footprint().maps("memfd:ringway")).isFalse();
    }
  }

  private static boolean has(Actor actor, int clientPort, Reason reason) throws Exception {
    return actor.row(clientPort).reason().equals(reason.key());
  }

  private static Jvm auto() {
    return Actor.brief(Jdk.first()).ringway();
  }
}
