package io.ringway.conformance.udp;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.ProcessStats;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.Scope;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A flow that cannot have a ring, or loses it, goes on through the kernel. */
@Tag("slow")
class ObstaclesIT {
  private Child sender;
  private Child receiver;
  private ProcessStats sending;
  private ProcessStats receiving;
  private String port;
  private long sent;
  private long received;

  @AfterEach
  void stop() throws IOException {
    for (Child started : new Child[] {sender, receiver}) {
      if (started != null) {
        started.close();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"striding", "regular"})
  void aCorruptRingIsReplacedAndWhatItLostIsCounted(String rq) throws Exception {
    start(ringway(), ringway().set("rq", rq));
    talkUntil("a ring is in use", () -> byRing() > 0);
    List<String> corrupt = ringsOf(receiver);
    send(10);
    sender.ask("scribble");

    talkUntil("the fault is seen", () -> total(Counter.RING_ERROR_COMPLETIONS) > 0);
    talkUntil("the ring is unmapped", () -> !ringsOf(receiver).containsAll(corrupt));
    long before = byRing();
    talkUntil("a new ring is in use", () -> byRing() > before);
    assertThat(received).isLessThan(sent);
    assertThat(received + total(Counter.RING_SOFTWARE_DROPS)).isEqualTo(sent);
  }

  @Test
  void garbageInTheCountOfDropsIsAnErrorAndNoDrop() throws Exception {
    start(ringway(), ringway());
    talkUntil("a ring is in use", () -> byRing() > 0);
    sender.ask("scribble-drops");
    Await.until("the fault is seen", () -> total(Counter.RING_ERROR_COMPLETIONS) > 0);
    assertThat(total(Counter.RING_OUT_OF_BUFFER_DROPS)).isZero();
    long before = byRing();
    talkUntil("a new ring is in use", () -> byRing() > before);
    assertThat(received).isEqualTo(sent);
  }

  @Test
  void anUntrustedSenderGetsNoMemory() throws Exception {
    start(ringway().asUser(54_321), ringway().set("trust.uids", 54_321));
    talkUntil("the sender knows why", () -> has(sending, Reason.UNTRUSTED_UID));
    assertAllCameByKernel();
    assertThat(ringsOf(receiver)).isEmpty();
  }

  @Test
  void anUntrustedReceiverOffersNoMemory() throws Exception {
    start(ringway().set("trust.uids", 54_321), ringway().asUser(54_321));
    talkUntil("the receiver knows why", () -> has(receiving, Reason.UNTRUSTED_UID));
    assertAllCameByKernel();
    assertThat(ringsOf(receiver)).isEmpty();
  }

  @Test
  void aSenderAtItsMemoryLimitLosesNothingAndReportsIt() throws Exception {
    start(ringway().set("memory.limit", "64k"), ringway());
    talkUntil("the sender knows why", () -> has(sending, Reason.MEMORY_LIMIT));
    assertAllCameByKernel();
    assertThat(receiving.read().openRows(Scope.SOCKET).get(0).path()).isEqualTo("kernel");
    sender.finish();
    assertThat(sender.standardError()).contains("Buffer exhaustion", "ringway.memory.limit");
  }

  /** To a receiver that has read nothing from a sender, a firewall may stand between the two. */
  @Test
  void anEagerSenderGetsNoRingUntilAnAutoReceiverHasHeardFromIt() throws Exception {
    start(ringway().set("upgrade", "eager"), ringway());
    talkUntil("a ring is in use", () -> byRing() > 0);
    try (Child unheard = ringway().set("upgrade", "eager").start(DatagramPeer.class)) {
      unheard.ask("send " + port + " 10");
      assertThat(ProcessStats.of(unheard).read().total(Counter.TX_KERNEL_PACKETS)).isEqualTo(10);
      assertThat(ringsOf(unheard)).isEmpty();
    }
  }

  private static Jvm ringway() {
    return Jvm.on(Jdk.first()).ringway();
  }

  private void start(Jvm senderJvm, Jvm receiverJvm) throws Exception {
    receiver = receiverJvm.start(DatagramPeer.class);
    sender = senderJvm.start(DatagramPeer.class);
    port = receiver.ask("port");
    sending = ProcessStats.of(sender);
    receiving = ProcessStats.of(receiver);
  }

  private void send(int count) throws Exception {
    sent = Long.parseLong(sender.ask("send " + port + " " + count));
  }

  private void talkUntil(String what, Callable<Boolean> condition) throws Exception {
    Await.until(
        what,
        () -> {
          send(1);
          received = Long.parseLong(receiver.ask("drain"));
          return condition.call();
        });
  }

  private void assertAllCameByKernel() throws Exception {
    talkUntil("all have come", () -> received == sent);
    assertThat(receiving.read().total(Counter.RX_KERNEL_PACKETS)).isEqualTo(sent);
    assertThat(ringsOf(sender)).isEmpty();
  }

  private long byRing() throws IOException {
    return receiving.read().total(Counter.RX_ACCELERATED_PACKETS);
  }

  private long total(Counter counter) throws IOException {
    return sending.read().total(counter) + receiving.read().total(counter);
  }

  private static boolean has(ProcessStats stats, Reason reason) throws IOException {
    return stats.read().openRows(Scope.SOCKET).get(0).reason().equals(reason.key());
  }

  private static List<String> ringsOf(Child child) throws IOException {
    return Files.readAllLines(Path.of("/proc", Long.toString(child.pid()), "maps")).stream()
        .filter(line -> line.contains(DatagramPeer.RING_NAME))
        .toList();
  }
}
