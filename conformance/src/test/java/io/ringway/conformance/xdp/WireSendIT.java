package io.ringway.conformance.xdp;

import static io.ringway.conformance.harness.NetworkNamespace.VETH;
import static io.ringway.conformance.xdp.Cable.FAR;
import static io.ringway.conformance.xdp.Cable.FAR_SECOND;
import static io.ringway.conformance.xdp.Cable.NEAR;
import static io.ringway.conformance.xdp.Host.ask;
import static io.ringway.conformance.xdp.Host.tell;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Await;
import io.ringway.internal.stats.Counter;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Sends on the wire: their route, and what becomes of them in a flood or a failure. */
@Tag("slow")
class WireSendIT extends BothEnds {
  @Test
  @Tag("smoke")
  void aGroupHearsTheSourceAddressThatTheKernelWouldUse() throws Exception {
    start(1);
    cable.near().run("ip", "address", "add", "10.77.0.8/24", "dev", VETH);
    tell(far, "share member", ANY, 7300);
    tell(far, "join member", GROUP);
    tell(near, "multicast main");
    // Only the kernel sends what needs fragments.
    tell(near, "send main", GROUP, 7300, 1, 2000);
    String kernelsSource = ask(far, "receive member 1").substring("2000".length());
    assertThat(kernelsSource).as("the JDK chose the later address").contains("10.77.0.8");

    Await.until(
        "a send passes the kernel",
        () -> {
          tell(near, "send main", GROUP, 7300, 1, 5);
          assertThat(ask(far, "receive member 1")).isEqualTo("5" + kernelsSource);
          return total(Counter.TX_ACCELERATED_PACKETS) > 0;
        });
  }

  @Test
  void theEndOfAFloodArrivesWithNoFurtherSend() throws Exception {
    start(1);
    long sent = 0;
    // Eight sends share a call, so floods of these lengths leave a tail.
    for (int count = 30_000; count < 30_008; count++) {
      tell(near, "flood main", FAR, 7999, count);
      sent += count;
      long due = sent;
      Await.until("all have arrived", () -> cable.farKernelCount("NoPorts") == due);
    }
    assertThat(cable.kernelCount("OutDatagrams")).isLessThan(sent / 100);
  }

  @Test
  void groupsThatEndInTheSameByteBothKeepTheirRoute() throws Exception {
    start(1);
    tell(near, "multicast main");
    Await.until(
        "200 sends in a row pass the kernel",
        () -> {
          long sentByKernel = cable.kernelCount("OutDatagrams");
          tell(near, "alternate main 239.1.1.1 7300 239.1.2.1 100");
          return cable.kernelCount("OutDatagrams") == sentByKernel;
        });
  }

  @Test
  void aSendThatTheDriverDropsIsAnErrorCompletion() throws Exception {
    start(1);
    cable
        .near()
        .run("ip", "neighbour", "replace", FAR_SECOND, "lladdr", "02:00:00:00:00:03", "dev", VETH);
    tell(near, "send main", FAR_SECOND, 7000, 1, 1);
    // A veth refuses a frame that is too long for its other end.
    cable.far().run("ip", "link", "set", VETH, "mtu", "1300");
    tell(near, "send main", FAR_SECOND, 7000, 1000, 1400);
    assertThat(total(Counter.RING_ERROR_COMPLETIONS)).isEqualTo(1000);
    Await.until("a warning", () -> near.standardError().contains("1442 bytes at 0x"));

    long accelerated = total(Counter.TX_ACCELERATED_PACKETS);
    tell(near, "send main", FAR, 7000, 50, 64);
    assertThat(ask(far, "receive main 50")).isEqualTo("64 from " + NEAR + ":7000");
    assertThat(total(Counter.TX_ACCELERATED_PACKETS)).isGreaterThan(accelerated);
  }

  @Test
  void aFloodIntoALostCarrierLeavesNothingUncounted() throws Exception {
    start(1);
    cable.near().run("ip", "neighbour", "replace", FAR, "lladdr", "02:00:00:00:00:02", "dev", VETH);
    cable.far().run("ip", "link", "set", VETH, "down");
    tell(near, "flood main", FAR, 7000, 100_000);
    long accelerated = total(Counter.TX_ACCELERATED_PACKETS);
    near.finish();

    assertThat(accelerated).isGreaterThan(90_000);
    assertThat(near.standardError()).contains("Error completions: " + accelerated + "\n");
  }

  @Test
  void aSendThatMetADownedLinkNeverArrives() throws Exception {
    start(1);
    // Its route must still be cached when the link has gone down.
    Await.until(
        "a send fails",
        () -> {
          awaitSendByXdp();
          cable.near().run("ip", "link", "set", VETH, "down");
          ask(near, "send main", FAR, 7000, 1, 2);
          cable.near().run("ip", "link", "set", VETH, "up");
          return total(Counter.RING_ERROR_COMPLETIONS) > 0;
        });
    awaitSendByXdp();

    tell(near, "send main", FAR, 7000, 1, 3);
    assertThat(ask(far, "receive main 1")).isEqualTo("3 from " + NEAR + ":7000");
    Await.until("a warning", () -> near.standardError().contains("send_failed"));
  }

  private void awaitSendByXdp() throws Exception {
    long accelerated = total(Counter.TX_ACCELERATED_PACKETS);
    Await.until(
        "a send passes the kernel",
        () -> {
          ask(near, "send main", FAR, 7999, 1, 1);
          return total(Counter.TX_ACCELERATED_PACKETS) > accelerated;
        });
  }
}
