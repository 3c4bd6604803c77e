package io.ringway.conformance.offswitch;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.internal.stats.Counter;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class ShmStreamsIT extends StreamCases {
  @Override
  String path() {
    return "shm";
  }

  @Override
  String subjectsAddress() {
    return LOOPBACK;
  }

  @Override
  Jvm onSubjectsHost(Jvm jvm) {
    return jvm;
  }

  @Override
  Jvm onPeersHost(Jvm jvm) {
    return jvm;
  }

  @Test
  @Tag("smoke")
  void aPeerKeepsItsRingsWithOthers() throws Exception {
    startAccelerated(StreamNode.SELECTOR);
    Party third = start(agent(Jdk.first()), StreamNode.class);
    peer.ask("connect", "SOCKET", LOOPBACK, third.ask("listen", "CHANNEL", LOOPBACK));
    third.ask("accept");
    peer.awaitAccelerated(1, path());

    switchOff(subject, peer);
    peer.awaitAccelerated(1, path());
    assertThat(peer.total(Counter.ACCELERATION_ENABLED)).isOne();
    assertThat(peer.total(Counter.SOCKETS_HELD)).isOne();
    switchOn(subject, peer);
    finish(0);
  }
}
