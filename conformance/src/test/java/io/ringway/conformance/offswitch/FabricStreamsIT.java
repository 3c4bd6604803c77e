package io.ringway.conformance.offswitch;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.FabricHosts;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.Prerequisite;
import io.ringway.internal.stats.Counter;
import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class FabricStreamsIT extends StreamCases {
  private FabricHosts hosts;

  @BeforeEach
  void layCable() throws IOException {
    hosts = keep(new FabricHosts());
  }

  @Override
  String path() {
    return "ucx";
  }

  @Override
  String subjectsAddress() {
    return FabricHosts.NEAR;
  }

  @Override
  Jvm onSubjectsHost(Jvm jvm) {
    return hosts.onNear(jvm);
  }

  @Override
  Jvm onPeersHost(Jvm jvm) {
    return hosts.onFar(jvm);
  }

  /** Only the peer hears of the reset, so the subject must learn of it over the link. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aConnectionThatAFirewallHasResetStaysOnItsLink(boolean peerIsSwitched) throws Exception {
    Prerequisite.run("nftables", "nft", "--version");
    subject = start(onSubjectsHost(agent(Jdk.first())), StreamNode.class);
    peer = start(onPeersHost(agent(Jdk.last())), StreamNode.class);
    String port = subject.ask("listen CHANNEL", subjectsAddress());
    peer.ask("connect", StreamNode.KEEP_ALIVE, subjectsAddress(), port);
    subject.ask("accept");
    subject.awaitAccelerated(0, path());
    peer.awaitAccelerated(0, path());
    String rule = "tcp dport " + port + " reject with tcp reset";
    hosts
        .near()
        .run(
            "nft",
            "table inet wall { chain input { type filter hook input priority 0; "
                + rule
                + "; }; }");
    Await.until(
        "the firewall answers a probe",
        () -> hosts.far().run("ss", "-Htn", "dport = " + port).isBlank());
    peer.awaitTicks();

    (peerIsSwitched ? peer : subject).accelerate(false);
    subject.awaitTicks();
    assertThat(subject.socket(0).path()).isEqualTo(path());
    assertThat(peer.socket(0).path()).isEqualTo(path());
    subject.awaitAccelerated(0, path());
    finish(0);
  }

  /** A peer that is silent for too long breaks its links, as a failed fabric would. */
  @Test
  void aConnectionThatIsOffOutlivesItsLink() throws Exception {
    subject =
        start(onSubjectsHost(agent(Jdk.first())).set("fabric.timeout", "3s"), StreamNode.class);
    peer = start(onPeersHost(agent(Jdk.last())), StreamNode.class);
    peer.ask(
        "connect CHANNEL", subjectsAddress(), subject.ask("listen CHANNEL", subjectsAddress()));
    subject.ask("accept");
    subject.awaitAccelerated(0, path());
    switchOff(subject, peer);

    peer.child().signal("STOP");
    Await.until("the link breaks", () -> subject.total(Counter.RING_LOST_PEERS) > 0);
    peer.child().signal("CONT");
    subject.awaitKernel(0, OFF);
    finish(0);
  }
}
