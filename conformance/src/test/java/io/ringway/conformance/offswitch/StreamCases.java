package io.ringway.conformance.offswitch;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Acceleration;
import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Effort;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.parser.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the switch does to TCP on any device. The subject is switched, and its peer is not. */
abstract class StreamCases extends Parties {
  Party subject;
  Party peer;

  abstract String path();

  abstract String subjectsAddress();

  abstract Jvm onSubjectsHost(Jvm jvm) throws IOException;

  abstract Jvm onPeersHost(Jvm jvm) throws IOException;

  @ParameterizedTest
  @ValueSource(strings = {"CHANNEL", StreamNode.SELECTOR, "SOCKET", "ASYNC", "EPOLL"})
  void everyByteKeepsItsPlaceThroughSwitchesAtEitherEnd(String kind) throws Exception {
    startAccelerated(kind);
    for (int round = 0; round < Effort.times(1, 3); round++) {
      switchOff(subject, peer);
      switchOn(subject, peer);
      switchOff(peer, subject);
      switchOn(peer, subject);
    }
    finish(0);
  }

  /** Nothing waits for a direction to settle, so each switch meets the last one's leftovers. */
  @Test
  void switchesThatOverlapAndStopsBetweenThemLoseNothing() throws Exception {
    List<String> kinds = List.of("CHANNEL", StreamNode.SELECTOR, "SOCKET", "ASYNC", "EPOLL");
    startAccelerated(kinds.get(0));
    for (int number = 1; number < kinds.size(); number++) {
      connect(peer, kinds.get(number));
      subject.awaitAccelerated(number, path());
    }
    switchBackToBack(subject, peer);
    for (int number = 0; number < kinds.size(); number++) {
      subject.awaitAccelerated(number, path());
      finish(number);
    }
  }

  @Test
  void aConnectionStaysOnTheKernelUntilBothEndsAreOn() throws Exception {
    startAccelerated("CHANNEL");
    switchOff(subject, peer);
    peer.accelerate(false);
    subject.accelerate(true);
    subject.awaitKernel(0, PEER_OFF);
    peer.awaitKernel(0, OFF);
    switchOn(peer, subject);
    finish(0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"auto", "eager"})
  void aNewConnectionWaitsOnTheKernelUntilTheSwitchIsOn(String upgrade) throws Exception {
    subject = start(onSubjectsHost(agent(Jdk.first())).set("upgrade", upgrade), StreamNode.class);
    peer = start(onPeersHost(agent(Jdk.last())).set("upgrade", upgrade), StreamNode.class);
    String port = subject.ask("listen", "CHANNEL", subjectsAddress());
    subject.accelerate(false);
    peer.ask("connect", "SOCKET", subjectsAddress(), port);
    subject.ask("accept");

    subject.awaitKernel(0, OFF);
    peer.awaitKernel(0, PEER_OFF);
    assertThat(subject.total(Counter.RX_ACCELERATED_BYTES)).isZero();
    assertThat(subject.total(Counter.TX_ACCELERATED_BYTES)).isZero();
    switchOn(subject, peer);
    finish(0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"CHANNEL", StreamNode.SELECTOR, "SOCKET", "ASYNC"})
  void writersThatWaitForRoomGoOnThroughTheKernel(String kind) throws Exception {
    startAccelerated(kind);
    for (Party end : both()) {
      end.ask("stall 0");
      end.ask("FLAT_OUT 0");
    }
    awaitBlockedWriter(subject);
    awaitBlockedWriter(peer);
    long bySubject = subject.socket(0).get(Counter.TX_KERNEL_PACKETS);
    long byPeer = peer.socket(0).get(Counter.TX_KERNEL_PACKETS);

    subject.accelerate(false);
    Await.until(
        "the subject's writer moves",
        () -> subject.socket(0).get(Counter.TX_KERNEL_PACKETS) > bySubject);
    Await.until(
        "the peer's writer moves", () -> peer.socket(0).get(Counter.TX_KERNEL_PACKETS) > byPeer);
    subject.accelerate(true);
    for (Party end : both()) {
      end.ask("STEADY 0");
      end.ask("read 0");
    }
    subject.awaitAccelerated(0, path());
    finish(0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"CHANNEL", StreamNode.SELECTOR, "SOCKET", "ASYNC", "EPOLL"})
  void anIdleConnectionLeavesAtOnceAndItsReadersSleep(String kind) throws Exception {
    startAccelerated(kind);
    for (Party end : both()) {
      end.ask("IDLE 0");
    }
    awaitBlockedWriter(subject);
    awaitBlockedWriter(peer);
    subject.accelerate(false);
    for (Party end : both()) {
      awaitSleepingReader(end);
    }
    Row before = subject.socket(0);

    for (Party end : both()) {
      end.ask("STEADY 0");
    }
    subject.awaitKernel(0, OFF);
    for (Party.Way way : Party.Way.values()) {
      assertThat(subject.socket(0).get(way.accelerated)).isEqualTo(before.get(way.accelerated));
    }
    switchOn(subject, peer);
    finish(0);
  }

  @Test
  void theOpenHalfOfAConnectionSwitchesAndEndsOnTheKernel() throws Exception {
    startAccelerated("CHANNEL");
    subject.ask("ENDING 0");
    assertThat(peer.ask("input 0")).isEqualTo(subject.ask("output 0")).startsWith("ended");
    for (boolean on : new boolean[] {false, true, false}) {
      subject.accelerate(on);
      Party.Way in = Party.Way.IN;
      subject.awaitCalls(0, on ? in.accelerated : in.kernel, on ? in.kernel : in.accelerated);
    }
    peer.ask("ENDING 0");
    assertThat(subject.ask("input 0")).isEqualTo(peer.ask("output 0")).startsWith("ended");
  }

  @ParameterizedTest
  @ValueSource(strings = {"CHANNEL", "EPOLL"})
  void aStoppedPeerDelaysNoAnswerAndCatchesUp(String kind) throws Exception {
    startAccelerated(kind);
    peer.child().signal("STOP");
    for (boolean on : new boolean[] {false, true, false}) {
      subject.accelerate(on);
    }
    peer.child().signal("CONT");
    subject.awaitKernel(0, OFF);
    peer.awaitKernel(0, PEER_OFF);

    peer.child().signal("STOP");
    subject.accelerate(true);
    peer.child().signal("CONT");
    subject.awaitAccelerated(0, path());
    finish(0);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aPeerThatIsKilledEndsItsOwnConnectionAlone(boolean duringTheSwitch) throws Exception {
    startAccelerated("CHANNEL");
    Party victim = start(onPeersHost(agent(Jdk.last())), StreamNode.class);
    connect(victim, "CHANNEL");
    subject.awaitAccelerated(1, path());
    if (duringTheSwitch) {
      victim.child().signal("STOP");
      Acceleration.ask(subject.child(), false);
    } else {
      subject.accelerate(false);
      subject.awaitKernel(1, OFF);
    }
    victim.child().kill();

    assertThat(subject.ask("output 1")).startsWith("failed");
    assertThat(subject.ask("input 1")).matches("ended at \\d+|failed.*reset.*");
    subject.awaitKernel(0, OFF);
    switchOn(subject, peer);
    finish(0);
  }

  final void startAccelerated(String kind) throws Exception {
    subject = start(onSubjectsHost(agent(Jdk.first())), StreamNode.class);
    peer = start(onPeersHost(agent(Jdk.last())), StreamNode.class);
    connect(peer, kind);
    subject.awaitAccelerated(0, path());
    peer.awaitAccelerated(0, path());
  }

  private void connect(Party client, String kind) throws Exception {
    client.ask("connect", kind, subjectsAddress(), subject.ask("listen", kind, subjectsAddress()));
    subject.ask("accept");
  }

  static Jvm agent(Jdk jdk) {
    return Jvm.on(jdk).agent();
  }

  final void switchOff(Party switched, Party other) throws Exception {
    switched.accelerate(false);
    switched.awaitKernel(0, OFF);
    other.awaitKernel(0, PEER_OFF);
  }

  final void switchOn(Party switched, Party other) throws Exception {
    switched.accelerate(true);
    switched.awaitAccelerated(0, path());
    other.awaitAccelerated(0, path());
  }

  /** Each end has read just what the other has written, and has checked it on the way. */
  final void finish(int number) throws Exception {
    subject.ask("ENDING", number);
    peer.ask("ENDING", number);
    assertThat(peer.ask("input", number))
        .isEqualTo(subject.ask("output", number))
        .startsWith("ended");
    assertThat(subject.ask("input", number))
        .isEqualTo(peer.ask("output", number))
        .startsWith("ended");
    for (Party end : both()) {
      assertThat(end.total(Counter.RING_ERROR_COMPLETIONS)).isZero();
    }
  }

  private List<Party> both() {
    return List.of(subject, peer);
  }

  private static void awaitBlockedWriter(Party end) throws Exception {
    Await.until(
        "the writer stands still",
        () -> {
          long before = end.count("sent 0");
          Thread.sleep(200);
          return end.count("sent 0") == before;
        });
  }

  /** A reader that still expected a switch would wake thirty times a second. */
  private static void awaitSleepingReader(Party end) throws Exception {
    Await.until(
        "the reader sleeps",
        () -> {
          String before = sleepsOfReader(end);
          Thread.sleep(300);
          return sleepsOfReader(end).equals(before);
        });
  }

  private static String sleepsOfReader(Party end) throws IOException {
    try (Stream<Path> threads = Files.list(Path.of("/proc/" + end.child().pid() + "/task"))) {
      for (Path thread : threads.toList()) {
        List<String> status = statusOf(thread);
        if (status.contains("Name:\t" + StreamNode.READER)) {
          return status.stream().filter(line -> line.contains("ctxt_switches")).toList().toString();
        }
      }
    }
    throw new AssertionError("there is no reader");
  }

  private static List<String> statusOf(Path thread) {
    try {
      return Files.readAllLines(thread.resolve("status"));
    } catch (IOException threadHasEnded) {
      return List.of();
    }
  }
}
