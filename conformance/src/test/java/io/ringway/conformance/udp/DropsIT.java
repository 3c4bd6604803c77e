package io.ringway.conformance.udp;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.ProcessStats;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Scope;
import io.ringway.internal.stats.parser.Snapshot;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.nio.file.Files;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Two processes on default settings: sent = received + dropped, exactly. */
@Tag("slow")
class DropsIT {
  private static final int FLOOD = 200_000;
  private static final int LARGE_BUFFER = 4 << 20;

  private Child sender;
  private Child receiver;
  private String port;
  private long sent;

  @AfterEach
  void stop() throws IOException {
    sender.close();
    receiver.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"striding", "regular"})
  @Tag("smoke")
  void dropsAreExactBetweenCompletionsAndAfterTheLast(String rq) throws Exception {
    startOnRing(rq);
    long warm = drain();
    send(FLOOD);
    // No completion follows these drops, and the receiver makes no call.
    awaitTotal(receiver, "rx_drops", 1);
    long received = drain();
    assertThat(received - warm).as("a ring holds more than the kernel's buffer").isGreaterThan(300);
    awaitExactly(receiver, sent - received);

    // Far more than 255 drops lie between two completions.
    send(10);
    assertThat(drain()).isEqualTo(received + 10);
    send(FLOOD);
    received = drain();
    assertReport(sent - received);
  }

  @ParameterizedTest
  @ValueSource(strings = {"striding", "regular"})
  void aRingHoldsAsManyAsTheKernelWouldWithALargeReceiveBuffer(String rq) throws Exception {
    start(ringway().set("rq", rq));
    receiver.ask("buffer " + LARGE_BUFFER);
    awaitRing();
    long before = drain();
    send(FLOOD);
    long received = drain();
    awaitExactly(receiver, sent - received);

    try (Child plain = Jvm.on(Jdk.first()).start(DatagramPeer.class)) {
      plain.ask("buffer " + LARGE_BUFFER);
      sender.ask("send " + plain.ask("port") + " " + FLOOD);
      assertThat(received - before).isGreaterThanOrEqualTo(Long.parseLong(plain.ask("drain")));
    }
  }

  @Test
  void aRingClosedBeforeExitKeepsItsDropsAndCountsWhatItStranded() throws Exception {
    startOnRing("striding");
    send(FLOOD);
    long received = Long.parseLong(receiver.ask("close"));
    awaitExactly(receiver, sent - received);
    assertReport(sent - received);
    assertThat(receiver.standardError()).contains("Out-of-buffer drops", "Software drops");
  }

  @Test
  void aReceiverThatNeverReadsAgainAccountsForEverything() throws Exception {
    startOnRing("striding");
    long received = drain();
    send(FLOOD);
    ProcessStats stats = ProcessStats.of(receiver);
    Await.until(
        "every datagram is received, queued or dropped",
        () -> {
          Snapshot now = stats.read();
          return now.total("rx_drops") + now.total(Counter.RX_QUEUED_BYTES) / 64 + received == sent;
        });
    assertReport(sent - received);
  }

  @Test
  void withEagerUpgradesAReceiverThatSleepsFromItsStartAccountsForEverything() throws Exception {
    receiver = ringway().set("upgrade", "eager").start(DatagramPeer.class);
    sender = ringway().set("upgrade", "eager").start(DatagramPeer.class);
    port = receiver.ask("port");
    send(FLOOD);
    long received = drain();

    awaitExactly(receiver, FLOOD - received);
    assertReport(FLOOD - received);
  }

  @Test
  void anExitWithDatagramsMerelyUnreadIsHealthyAtBothEnds() throws Exception {
    startOnRing("striding");
    send(100);
    receiver.finish();
    send(100);
    sender.finish();
    assertThat(receiver.standardError() + sender.standardError()).doesNotContain("Ringway");
  }

  @Test
  void aReceiverThatSleepsFromItsStartAccountsForEverything() throws Exception {
    start(ringway());
    send(2000);
    assertReport(sent - drain());
  }

  @Test
  void aFewDatagramsUnreadInTheKernelAtExitAreHealthy() throws Exception {
    start(ringway());
    send(3);
    ProcessStats stats = ProcessStats.of(receiver);
    receiver.finish();
    assertThat(receiver.standardError()).doesNotContain("Ringway");
    assertThat(stats.read().total(Counter.RING_KERNEL_DISCARDS)).isEqualTo(3);
  }

  @ParameterizedTest
  @ValueSource(strings = {"off", "on"})
  void whatAShutdownHookReadsIsNoDropAndComesInOrder(String systemLogger) throws Exception {
    startOnRing(ringway().set("log.system", systemLogger));
    ProcessStats stats = ProcessStats.of(receiver);
    long byKernel = stats.read().total(Counter.RX_KERNEL_PACKETS);

    assertThat(sendAroundExit("drain-at-exit")).isEqualTo(sent);
    assertThat(stats.read().total("rx_drops")).isZero();
    assertThat(stats.read().total(Counter.RX_KERNEL_PACKETS)).isEqualTo(byKernel);
  }

  @Test
  void aShutdownHookThatClosesALiveFeedIsHealthy() throws Exception {
    startOnRing("striding");
    ProcessStats stats = ProcessStats.of(receiver);

    long received = sendAroundExit("close-at-exit");
    assertThat(stats.read().total(Counter.RING_SOFTWARE_DROPS)).isEqualTo(sent - received);
    assertThat(receiver.standardError()).doesNotContain("Ringway");
  }

  /** Sends before the exit and while the hook waits. Returns the hook's answer. */
  private long sendAroundExit(String command) throws Exception {
    receiver.ask(command);
    send(100);
    receiver.signal("TERM");
    assertThat(receiver.nextLine()).isEqualTo("exiting");
    send(100);
    Files.createFile(receiver.folder().resolve("go"));
    long answer = Long.parseLong(receiver.nextLine());
    receiver.awaitExit();
    return answer;
  }

  @Test
  void aFullReportCountsWhatWasUnreadAtExit() throws Exception {
    startOnRing(ringway().set("report", "on"));
    send(100);
    assertReport(100);
  }

  /** A stopped process has some of its many threads in the middle of a send. */
  @Test
  void sendsUnderWayAsTheReceiverExitsAreCountedOnce() throws Exception {
    receiver = ringway().set("upgrade", "eager").start(DatagramPeer.class);
    sender = ringway().set("upgrade", "eager").start(Flooder.class);
    assertThat(sender.ask(receiver.ask("port"))).isEqualTo("flooding");
    sender.signal("STOP");
    receiver.finish();
    sender.signal("CONT");
    assertThat(sender.ask("stop")).isEqualTo("stopped");

    Matcher report = Pattern.compile("Dropped datagrams: (\\d+)").matcher(receiver.standardError());
    assertThat(report.find()).isTrue();
    Snapshot sending = ProcessStats.of(sender).read();
    assertThat(Long.parseLong(report.group(1)) + sending.total("rx_drops"))
        .isEqualTo(sending.total(Counter.TX_ACCELERATED_PACKETS));
  }

  @Test
  void theSenderCountsWhatAKilledReceiverStrandsAndGoesBackToTheKernel() throws Exception {
    startOnRing("striding");
    send(100);
    receiver.kill();
    awaitExactly(sender, 100);
    try (DatagramSocket successor =
        new DatagramSocket(Integer.parseInt(port), InetAddress.getLoopbackAddress())) {
      successor.setSoTimeout((int) Await.PATIENCE.toMillis());
      send(1);
      DatagramPacket packet = new DatagramPacket(new byte[100], 100);
      successor.receive(packet);
      assertThat(packet.getLength()).isEqualTo(64);
    }
  }

  @Test
  void whatAKilledSenderPublishedIsDelivered() throws Exception {
    startOnRing("striding");
    send(300);
    sender.kill();
    assertThat(drain()).isEqualTo(sent);
    receiver.finish();
    assertThat(receiver.standardError()).doesNotContain("Ringway");
  }

  @ParameterizedTest
  @CsvSource({"exclude, server, excluded_by_rule", "upgrade, off, upgrade_off"})
  void aSettingKeepsTheReceiverOnTheKernel(String setting, String value, String reason)
      throws Exception {
    start(ringway().set(setting, value));
    ProcessStats received = ProcessStats.of(receiver);
    ProcessStats sending = ProcessStats.of(sender);
    Await.until(
        "both ends have their reason",
        () -> {
          send(1);
          drain();
          return reasonOf(received).equals(reason) && reasonOf(sending).equals("plain_peer");
        });
    assertThat(sending.read().total(Counter.TX_KERNEL_PACKETS)).isEqualTo(sent);
  }

  @Test
  void thePacketTraceShowsDatagramsOnRings() throws Exception {
    startOnRing(ringway().set("log.level", "data"));
    receiver.finish();
    assertThat(receiver.standardError()).contains("udp", "length=64");
  }

  private static String reasonOf(ProcessStats stats) throws IOException {
    return stats.read().openRows(Scope.SOCKET).get(0).reason();
  }

  private static Jvm ringway() {
    return Jvm.on(Jdk.first()).ringway();
  }

  private void start(Jvm receiving) throws Exception {
    receiver = receiving.start(DatagramPeer.class);
    sender = ringway().start(DatagramPeer.class);
    port = receiver.ask("port");
  }

  private void startOnRing(String rq) throws Exception {
    startOnRing(ringway().set("rq", rq));
  }

  private void startOnRing(Jvm receiving) throws Exception {
    start(receiving);
    awaitRing();
  }

  private void awaitRing() throws Exception {
    ProcessStats stats = ProcessStats.of(receiver);
    Await.until(
        "a datagram comes by ring",
        () -> {
          send(1);
          return drain() == sent && stats.read().total(Counter.RX_ACCELERATED_PACKETS) > 0;
        });
  }

  private void send(int count) throws Exception {
    sent = Long.parseLong(sender.ask("send " + port + " " + count));
  }

  private long drain() throws Exception {
    return Long.parseLong(receiver.ask("drain"));
  }

  private static void awaitTotal(Child child, String counter, long least) throws Exception {
    ProcessStats stats = ProcessStats.of(child);
    Await.until(counter + " reaches " + least, () -> stats.read().total(counter) >= least);
  }

  private static void awaitExactly(Child child, long drops) throws Exception {
    awaitTotal(child, "rx_drops", drops);
    assertThat(ProcessStats.of(child).read().total("rx_drops")).isEqualTo(drops);
  }

  private void assertReport(long drops) throws Exception {
    receiver.finish();
    assertThat(receiver.standardError()).contains("Dropped datagrams: " + drops + " in total");
  }
}
