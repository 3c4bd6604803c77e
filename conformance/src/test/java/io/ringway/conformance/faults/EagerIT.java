package io.ringway.conformance.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.internal.stats.Counter;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An eager first write waits for a peer that will upgrade, and for no other. */
@Tag("slow")
class EagerIT {
  /** At two seconds each, these would take four times as long as the JVM may live. */
  private static final int CONNECTIONS = 120;

  @ParameterizedTest
  @ValueSource(strings = {"plain", "auto", "excluding"})
  void aPeerThatWillNotUpgradeHoldsUpNoWrite(String kind) throws Exception {
    Jvm other =
        switch (kind) {
          case "plain" -> Actor.brief(Jdk.first());
          case "auto" -> Actor.brief(Jdk.first()).ringway();
          default -> Actor.eager().set("exclude", "127.0.0.0/8");
        };
    try (Actor eager = new Actor(Actor.eager().lifetime(Duration.ofMinutes(1)));
        Actor peer = new Actor(other)) {
      for (int i = 0; i < CONNECTIONS; i++) {
        Wire asClient = Wire.open("client", peer, eager);
        asClient.talk();
        asClient.close();
        Wire asServer = Wire.open("server", eager, peer);
        asServer.talk();
        asServer.close();
      }
      assertThat(eager.stats().read().total(Counter.TX_KERNEL_BYTES))
          .isEqualTo(2 * CONNECTIONS * 1000);
    }
  }

  @Test
  @Tag("smoke")
  void twoEagerEndsPutTheFirstRequestAndItsAnswerOnRings() throws Exception {
    try (Actor server = new Actor();
        Actor client = new Actor()) {
      for (int i = 0; i < 20; i++) {
        Wire wire = Wire.open("first", server, client);
        wire.talk();
        wire.close();
      }
      assertThat(client.stats().read().total(Counter.TX_ACCELERATED_BYTES)).isEqualTo(20_000);
      assertThat(server.stats().read().total(Counter.TX_ACCELERATED_BYTES)).isEqualTo(20_000);
    }
  }
}
