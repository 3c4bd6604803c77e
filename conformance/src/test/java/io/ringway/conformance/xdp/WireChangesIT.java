package io.ringway.conformance.xdp;

import static io.ringway.conformance.harness.NetworkNamespace.VETH;
import static io.ringway.conformance.xdp.Cable.FAR;
import static io.ringway.conformance.xdp.Cable.NEAR;
import static io.ringway.conformance.xdp.Host.ask;
import static io.ringway.conformance.xdp.Host.tell;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** An interface that changes under a running program. */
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
}
