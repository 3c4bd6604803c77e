package io.ringway.conformance.offswitch;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Effort;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.ProcessStats;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Sum;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** UDP in shared memory. A {@link DatagramNode} fails on any datagram that is not the next. */
@Tag("slow")
class DatagramsIT extends Parties {
  private Party sender;
  private Party echo;

  @Test
  @Tag("smoke")
  void noDatagramIsLostOrOvertakenAsEitherEndSwitches() throws Exception {
    switchEachEnd(false);
  }

  @Test
  void selectorsMissNoDatagramAsEitherEndSwitches() throws Exception {
    switchEachEnd(true);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aNewFlowWaitsOnTheKernelUntilTheSwitchIsOn(boolean atSender) throws Exception {
    startBoth(false);
    Party off = atSender ? sender : echo;
    off.accelerate(false);
    sender.ask("send", LOOPBACK, echo.ask("port"));

    off.awaitKernel(0, OFF);
    other(off).awaitKernel(0, PEER_OFF);
    assertThat(off.total(Counter.RX_ACCELERATED_PACKETS)).isZero();
    assertThat(off.total(Counter.TX_ACCELERATED_PACKETS)).isZero();
    switchOn(off);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aStoppedPeerDelaysNoAnswerAndLosesNothing(boolean atSender) throws Exception {
    startAccelerated(false);
    Party switched = atSender ? sender : echo;
    for (boolean[] states : new boolean[][] {{false}, {true, false}}) {
      other(switched).child().signal("STOP");
      for (boolean on : states) {
        switched.accelerate(on);
      }
      other(switched).child().signal("CONT");
      switched.awaitKernel(0, OFF);
    }
    switchOn(switched);
    assertNoDrops();
  }

  @Test
  void switchesThatOverlapAndStopsBetweenThemLoseNothing() throws Exception {
    startAccelerated(true);
    switchBackToBack(sender, echo);
    switchOn(sender);
    assertNoDrops();
  }

  @Test
  void theRingsOfAPeerThatIsKilledDuringTheSwitchAreGivenBack() throws Exception {
    startAccelerated(false);
    echo.child().signal("STOP");
    sender.accelerate(false);
    echo.child().kill();

    Await.until("the memory is free", () -> sender.total(Counter.POOL_IN_USE) == 0);
    long unanswered =
        sender.total(Counter.TX_ACCELERATED_PACKETS)
            + sender.total(Counter.TX_KERNEL_PACKETS)
            - sender.count("received");
    assertThat(sender.total(Counter.RING_SOFTWARE_DROPS))
        .as("what the peer left unread")
        .isLessThanOrEqualTo(unanswered);
    sender.accelerate(true);
  }

  private void switchEachEnd(boolean selects) throws Exception {
    startAccelerated(selects);
    for (int round = 0; round < Effort.times(1, 4); round++) {
      for (Party switched : new Party[] {sender, echo}) {
        switched.accelerate(false);
        switched.awaitKernel(0, OFF);
        other(switched).awaitKernel(0, PEER_OFF);
        switchOn(switched);
      }
    }
    assertNoDrops();
  }

  private void startBoth(boolean selects) throws Exception {
    sender = start(Jvm.on(Jdk.first()).ringway(), DatagramNode.class, LOOPBACK, selects);
    echo = start(Jvm.on(Jdk.last()).ringway(), DatagramNode.class, LOOPBACK, selects);
    echo.ask("echo");
    sender.ask("port");
  }

  private void startAccelerated(boolean selects) throws Exception {
    startBoth(selects);
    sender.ask("send", LOOPBACK, echo.ask("port"));
    sender.awaitAccelerated(0, "shm");
    echo.awaitAccelerated(0, "shm");
  }

  private void switchOn(Party switched) throws Exception {
    switched.accelerate(true);
    sender.awaitAccelerated(0, "shm");
    echo.awaitAccelerated(0, "shm");
  }

  private Party other(Party one) {
    return one.equals(sender) ? echo : sender;
  }

  private void assertNoDrops() throws Exception {
    for (Party end : new Party[] {sender, echo}) {
      assertThat(ProcessStats.of(end.child()).read().total(Sum.RX_DROPS.key())).isZero();
    }
  }
}
