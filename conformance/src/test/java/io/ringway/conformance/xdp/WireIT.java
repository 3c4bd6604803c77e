package io.ringway.conformance.xdp;

import static io.ringway.conformance.harness.NetworkNamespace.VETH;
import static io.ringway.conformance.xdp.Cable.FAR;
import static io.ringway.conformance.xdp.Cable.FAR_SECOND;
import static io.ringway.conformance.xdp.Cable.NEAR;
import static io.ringway.conformance.xdp.Host.ask;
import static io.ringway.conformance.xdp.Host.tell;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.ProcessStats;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Row;
import io.ringway.internal.stats.Scope;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What crosses the cable, and by which way. The kernel's own counters are the witness. */
class WireIT {
  private static final String ANY = "0.0.0.0";
  private static final String GROUP = "239.7.7.7";
  private static final int DEPTH = 256;

  private Cable cable;
  private Child near;
  private Child far;
  private ProcessStats stats;

  /** Both ends have a channel "main" on port 7000, and know each other's MAC address. */
  private void start(int queues) throws Exception {
    cable = Cable.lay(queues);
    far = cable.startKernelPeer();
    near =
        cable
            .ringway(queues == 1 ? Jdk.first() : Jdk.last())
            .set("xdp.depth", DEPTH)
            .lifetime(Duration.ofMinutes(2))
            .start(Host.class);
    tell(near, "bind main", ANY, 7000);
    tell(far, "bind main", FAR, 7000);
    assertThat(cable.hasProgram()).as(near.standardError()).isTrue();
    stats = ProcessStats.of(near);
    tell(near, "send main", FAR, 7000, 1, 8);
    assertThat(ask(far, "receive main 1")).isEqualTo("8 from " + NEAR + ":7000");
  }

  @AfterEach
  void stop() throws Exception {
    for (AutoCloseable started : new AutoCloseable[] {near, far, cable}) {
      if (started != null) {
        started.close();
      }
    }
  }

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
    // The last digit of the first byte holds the group bit.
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
  void aSleepingSocketLosesOnlyItsOwnAndEveryLossIsCounted() throws Exception {
    start(1);
    tell(near, "bind awake", ANY, 7100);
    for (int round = 0; round < 20; round++) {
      tell(far, "send main", NEAR, 7000, 100, 64);
      tell(far, "send main", NEAR, 7100, 50, 64);
      assertThat(ask(near, "receive awake 50")).isEqualTo("64 from " + FAR + ":7000");
    }
    assertThat(ask(near, "drain main")).isEqualTo(Integer.toString(DEPTH));
    assertThat(total(Counter.RING_SOFTWARE_DROPS)).isEqualTo(2000 - DEPTH);

    // With no thread of the program polling, the service thread keeps the queue moving.
    tell(far, "send main", NEAR, 7000, DEPTH, 64);
    Await.until("the queue is moved", () -> total(Counter.RX_QUEUED_BYTES) == DEPTH * 64);
    assertThat(total(Counter.RING_OUT_OF_BUFFER_DROPS)).isZero();
  }

  @Test
  void theExitReportOfASocketThatNeverReadsAccountsForEverything() throws Exception {
    start(1);
    int sent = 0;
    while (sent <= DEPTH) {
      tell(far, "send main", NEAR, 7000, 100, 64);
      sent += 100;
      long due = sent;
      Await.until(
          "the queue is moved",
          () -> total(Counter.RX_QUEUED_BYTES) / 64 + total(Counter.RING_SOFTWARE_DROPS) == due);
    }
    near.finish();
    assertThat(near.standardError())
        .contains("Dropped datagrams: " + sent + " in total", "ringway.xdp.depth");
  }

  @Test
  void whatTheKernelDropsForAStoppedProcessIsCounted() throws Exception {
    start(1);
    near.signal("STOP");
    tell(far, "send main", NEAR, 7000, 5000, 64);
    near.signal("CONT");
    AtomicLong received = new AtomicLong();
    Await.until(
        "sent = received + dropped",
        () ->
            received.addAndGet(Long.parseLong(ask(near, "drain main")))
                    + total(Counter.RING_OUT_OF_BUFFER_DROPS)
                    + total(Counter.RING_SOFTWARE_DROPS)
                == 5000);
    assertThat(total(Counter.RING_OUT_OF_BUFFER_DROPS)).isGreaterThan(4000);
    near.finish();
    assertThat(near.standardError())
        .contains("Out-of-buffer drops", "queue 'veth0 rx 0'", "ringway.xdp.depth");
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

  private long total(Counter counter) throws Exception {
    return stats.read().total(counter);
  }
}
