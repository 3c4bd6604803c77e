package io.ringway.conformance.xdp;

import static io.ringway.conformance.harness.NetworkNamespace.VETH;
import static io.ringway.conformance.xdp.Cable.FAR;
import static io.ringway.conformance.xdp.Cable.FAR_SECOND;
import static io.ringway.conformance.xdp.Cable.NEAR;
import static io.ringway.conformance.xdp.Host.ask;
import static io.ringway.conformance.xdp.Host.tell;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Scope;
import io.ringway.internal.stats.parser.Row;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What crosses the cable, and by which way. The kernel's own counters are the witness. */
@Tag("slow")
class WireIT extends BothEnds {
  @ParameterizedTest
  @ValueSource(ints = {1, 4})
  void everyQueueWakesEverySleeperAndTheKernelSeesNothing(int queues) throws Exception {
    start(queues);
    // More sleepers than may wait on the queues themselves.
    for (int i = 0; i < 8; i++) {
      tell(near, "bind echo" + i, i < 4 ? ANY : NEAR, 7100 + i);
      tell(near, "echo echo" + i, i % 2 == 0 ? "select" : "block");
    }
    // The source port chooses the queue.
    for (int i = 0; i < 64; i++) {
      tell(far, "bind client", FAR, 8000 + i);
      tell(far, "ping client", NEAR, 7100 + i % 8, 2, 3);
      tell(far, "close client");
    }
    tell(far, "ping main", NEAR, 7100, 1000, 0);
    tell(far, "ping main", NEAR, 7107, 1000, 0);

    assertThat(cable.kernelCount("InDatagrams")).isZero();
    assertThat(cable.kernelCount("OutDatagrams")).isLessThan(100);
    assertThat(total(Counter.RX_ACCELERATED_PACKETS)).isEqualTo(2128);
    assertThat(total(Counter.RING_ERROR_COMPLETIONS)).isZero();
    List<Row> rings = stats.read().openRows(Scope.RING);
    assertThat(rings.stream().filter(ring -> ring.name().startsWith(VETH + " rx")))
        .hasSize(queues)
        .allMatch(queue -> queue.get(Counter.RING_BUFFERS_CONSUMED) > 0);
    assertThat(stats.read().openRows(Scope.SOCKET))
        .filteredOn(socket -> socket.local().getPort() >= 7100)
        .allMatch(socket -> socket.path().equals("xdp"));
    assertThat(near.standardError()).isEmpty();
  }

  @Test
  @Tag("smoke")
  void datagramsKeepTheirOrderSenderAndBoundaries() throws Exception {
    start(1);
    tell(far, "send main", NEAR, 7000, DEPTH, 1472);
    assertThat(ask(near, "receive main", DEPTH)).isEqualTo("1472 from " + FAR + ":7000");
    tell(far, "send main", NEAR, 7000, 3, 100);
    assertThat(ask(near, "cut main 10")).isEqualTo("10");
    assertThat(ask(near, "cut main 0")).isEqualTo("0");
    assertThat(ask(near, "cut main 500")).isEqualTo("100");
    tell(near, "send main", FAR, 7000, 50, 1471);
    assertThat(ask(far, "receive main 50")).isEqualTo("1471 from " + NEAR + ":7000");
    assertThat(total(Counter.TX_ACCELERATED_PACKETS)).isGreaterThan(40);

    tell(far, "send main", NEAR, 7000, 1, 1);
    tell(near, "connect main", FAR_SECOND, 7001);
    tell(far, "send main", NEAR, 7000, 1, 2);
    tell(far, "bind second", FAR_SECOND, 7001);
    tell(far, "send second", NEAR, 7000, 1, 3);
    assertThat(ask(near, "receive main 1")).isEqualTo("3 from " + FAR_SECOND + ":7001");
    tell(near, "disconnect main");
    tell(far, "send main", NEAR, 7000, 1, 4);
    assertThat(ask(near, "receive main 1")).isEqualTo("4 from " + FAR + ":7000");
    assertThat(cable.kernelCount("InDatagrams")).isZero();
  }

  @Test
  void allElseGoesOnToTheKernel() throws Exception {
    start(4);
    cable.far().run("ip", "neighbour", "flush", "all");
    tell(near, "listen - 7000");
    tell(far, "dial -", NEAR, 7000);

    tell(far, "send main", NEAR, 7000, 1, 65_507);
    assertThat(ask(near, "receive main 1")).isEqualTo("65507 from " + FAR + ":7000");
    tell(near, "send main", FAR, 7000, 1, 1473);
    assertThat(ask(far, "receive main 1")).isEqualTo("1473 from " + NEAR + ":7000");
    tell(far, "bind six", Cable.FAR_V6, 7006);
    tell(far, "send six", Cable.NEAR_V6, 7000, 1, 6);
    assertThat(ask(near, "receive main 1")).startsWith("6 from fd77:");
    tell(near, "bind local 127.0.0.1 7001");
    tell(near, "send local 127.0.0.1 7000 1 5");
    assertThat(ask(near, "receive main 1")).isEqualTo("5 from 127.0.0.1:7001");

    tell(near, "connect main", FAR, 7999);
    tell(near, "send main", FAR, 7999, 1, 1);
    assertThat(ask(near, "receive main 1")).isEqualTo("PortUnreachableException");
    tell(near, "close main");
    tell(far, "connect main", NEAR, 7000);
    tell(far, "send main", NEAR, 7000, 1, 1);
    assertThat(ask(far, "receive main 1")).isEqualTo("PortUnreachableException");
  }

  @Test
  void aFrameForAnotherMacAddressIsNotReceived() throws Exception {
    start(1);
    String own = cable.near().run("cat", "/sys/class/net/" + VETH + "/address");
    // One digit in each pair of bytes that the program compares, and never the group bit.
    for (int digit : new int[] {0, 7, 16}) {
      StringBuilder other = new StringBuilder(own);
      other.setCharAt(digit, own.charAt(digit) == '0' ? '1' : '0');
      cable.far().run("ip", "neighbour", "replace", NEAR, "lladdr", other.toString(), "dev", VETH);
      tell(far, "send main", NEAR, 7000, 1, 1);
    }
    cable.far().run("ip", "neighbour", "replace", NEAR, "lladdr", own, "dev", VETH);
    tell(far, "send main", NEAR, 7000, 1, 2);

    assertThat(ask(near, "receive main 1")).isEqualTo("2 from " + FAR + ":7000");
    assertThat(ask(near, "drain main")).isEqualTo("0");
    assertThat(cable.kernelCount("InDatagrams")).isZero();
  }

  @Test
  void groupsReachEachMemberAndHonourSources() throws Exception {
    start(1);
    for (String member : List.of("any", "only", "but")) {
      tell(near, "share", member, ANY, 7200);
      tell(near, "join", member, member.equals("only") ? GROUP + " " + FAR_SECOND : GROUP);
    }
    tell(near, "block but", FAR_SECOND);
    tell(far, "bind second", FAR_SECOND, 7001);
    tell(far, "multicast main");
    tell(far, "multicast second");
    tell(far, "send main", GROUP, 7200, 20, 30);
    assertThat(ask(near, "receive any 20")).isEqualTo("30 from " + FAR + ":7000");
    assertThat(ask(near, "receive but 20")).isEqualTo("30 from " + FAR + ":7000");
    tell(near, "leave any");
    tell(far, "send second", GROUP, 7200, 20, 40);
    assertThat(ask(near, "receive only 20")).isEqualTo("40 from " + FAR_SECOND + ":7001");
    for (String member : List.of("any", "only", "but")) {
      assertThat(ask(near, "drain", member)).isEqualTo("0");
    }
    assertThat(cable.kernelCount("InDatagrams")).isZero();

    tell(far, "share member", ANY, 7300);
    tell(far, "join member 239.8.8.8");
    tell(near, "multicast main");
    long sentByKernel = cable.kernelCount("OutDatagrams");
    tell(near, "send main 239.8.8.8 7300 20 50");
    assertThat(ask(far, "receive member 20")).isEqualTo("50 from " + NEAR + ":7000");
    assertThat(cable.kernelCount("OutDatagrams")).isEqualTo(sentByKernel);

    tell(near, "ttl main 0");
    tell(near, "send main 239.8.8.8 7300 1 50");
    assertThat(cable.kernelCount("OutDatagrams")).isEqualTo(sentByKernel + 1);
    tell(near, "ttl main 1");
    tell(near, "send main", GROUP, 7200, 1, 60);
    assertThat(ask(near, "receive but 1")).isEqualTo("60 from " + NEAR + ":7000");
  }

  @Test
  void theAdaptorJoinsOnTheInterfaceThatWasSetOnIt() throws Exception {
    start(1);
    tell(near, "subscribe main", GROUP);
    tell(far, "multicast main");
    tell(far, "send main", GROUP, 7000, 20, 30);
    assertThat(ask(near, "receive main 20")).isEqualTo("30 from " + FAR + ":7000");
    assertThat(cable.kernelCount("InDatagrams")).isZero();
  }
}
