package io.ringway.conformance.offswitch;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.FabricHosts;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.internal.stats.Counter;
import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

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
