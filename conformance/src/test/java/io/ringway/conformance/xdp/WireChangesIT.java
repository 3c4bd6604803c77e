package io.ringway.conformance.xdp;

import static io.ringway.conformance.harness.NetworkNamespace.VETH;
import static io.ringway.conformance.xdp.Cable.FAR;
import static io.ringway.conformance.xdp.Cable.NEAR;
import static io.ringway.conformance.xdp.Host.ask;
import static io.ringway.conformance.xdp.Host.tell;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Await;
import io.ringway.internal.stats.Counter;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** An interface that changes under a running program. */
@Tag("slow")
class WireChangesIT extends BothEnds {
  @Test
  void afterAChangeOfMacAddressTheKernelDelivers() throws Exception {
    start(1);
    String changed = "02:00:00:00:00:09";
    cable.near().run("ip", "link", "set", VETH, "address", changed);
    cable.far().run("ip", "neighbour", "replace", NEAR, "lladdr", changed, "dev", VETH);

    tell(far, "send main", NEAR, 7000, 20, 30);

    assertThat(ask(near, "receive main 20")).isEqualTo("30 from " + FAR + ":7000");
    assertThat(cable.kernelCount("InDatagrams")).isEqualTo(20);
  }

  @Test
  void aWildcardSocketFollowsAnAddressAsItComesAndGoes() throws Exception {
    start(1);
    String floating = "10.77.0.9";
    cable.near().run("ip", "address", "add", floating + "/24", "dev", VETH);
    Await.until(
        "it is received past the kernel",
        () -> {
          tell(far, "send main", floating, 7000, 1, 1);
          assertThat(ask(near, "receive main 1")).startsWith("1 from");
          return total(Counter.RX_ACCELERATED_PACKETS) > 0;
        });

    // The far end goes on sending, as it does until it learns of a failover.
    String mac = cable.near().run("cat", "/sys/class/net/" + VETH + "/address");
    cable.far().run("ip", "neighbour", "replace", floating, "lladdr", mac, "dev", VETH);
    cable.near().run("ip", "address", "delete", floating + "/24", "dev", VETH);
    Await.until(
        "it is no longer received",
        () -> {
          tell(far, "send main", floating, 7000, 1, 1);
          tell(far, "send main", NEAR, 7000, 1, 2);
          boolean stillReceived = ask(near, "receive main 1").startsWith("1 from");
          if (stillReceived) {
            assertThat(ask(near, "receive main 1")).startsWith("2 from");
          }
          return !stillReceived;
        });
  }
}
