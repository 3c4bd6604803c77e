package io.ringway.conformance.udp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringway.conformance.harness.Await;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.Scope;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.PortUnreachableException;
import java.net.SocketOption;
import java.net.StandardSocketOptions;
import java.nio.channels.DatagramChannel;
import java.nio.channels.MembershipKey;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What becomes of a ring, and of the datagrams in it, when one of its sockets changes. */
class RevocationCases extends Cases {
  @Test
  void closeCountsWhatItStrandsAndThePortBecomesUnreachable() throws Exception {
    sender.connect(target);
    long before = softwareDrops();
    sendNumbers(0, 5);
    receiver.close();
    assertThat(softwareDrops()).isEqualTo(before + 5);
    sender.write(number(0));
    assertThatThrownBy(() -> sender.read(number(0))).isInstanceOf(PortUnreachableException.class);
  }

  @Test
  void thePortsNextOwnerGetsTheNextDatagramAndThenARing() throws Exception {
    receiver.close();
    DatagramChannel successor = own(DatagramChannel.open()).bind(target);
    sender.send(number(7), target);
    assertThat(next(successor)).isEqualTo(7);
    Rings.warmUp(sender, successor);
  }

  @Test
  void connectDiscardsAndCountsWhatHasArrivedAndShutsOthersOut() throws Exception {
    DatagramChannel peer = bound();
    long before = softwareDrops();
    sendNumbers(0, 3);
    receiver.connect(peer.getLocalAddress());
    assertThat(softwareDrops()).isEqualTo(before + 3);
    Rings.warmUp(peer, receiver);
    sendNumbers(0, 100);
    peer.send(number(-1), target);
    assertThat(next(receiver)).isEqualTo(-1);
    receiver.configureBlocking(false);
    assertThat(receiver.read(number(0))).isZero();
  }

  @Test
  void disconnectKeepsWhatHasArrivedInOrder() throws Exception {
    receiver.connect(sender.getLocalAddress());
    Rings.warmUp(sender, receiver);
    sendNumbers(0, 100);
    receiver.disconnect();
    sendNumbers(100, 120);
    assertNumbers(120);
  }

  @Test
  void whatASenderPublishedOutlivesItAndTheRingThenGoes() throws Exception {
    long socket = Rings.rowOf(receiver).id();
    sendNumbers(0, 100);
    sender.close();
    assertNumbers(100);
    Await.until(
        "the ring is gone",
        () ->
            Rings.snapshot().openRows(Scope.RING).stream()
                .noneMatch(ring -> ring.socketId() == socket));
  }

  @Test
  void joiningAGroupMovesASocketBackToTheKernelInOrder() throws Exception {
    sendNumbers(0, 100);
    MembershipKey key =
        receiver.join(
            InetAddress.getByName("239.255.0.1"), NetworkInterface.getByInetAddress(LOOPBACK));
    sendNumbers(100, 120);
    assertNumbers(120);
    assertThat(Rings.rowOf(receiver).reason()).isEqualTo(Reason.MULTICAST.key());
    assertFlowIsOnTheKernel();
    key.drop();
    Rings.warmUp(sender, receiver);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aFlowThatLeavesARingThatWasNeverReadKeepsItsOrder(boolean receiverLeaves) throws Exception {
    sender = bound();
    // Only a datagram that has been read lets an auto receiver offer a ring.
    receiver.configureBlocking(false);
    int[] sent = {0};
    int[] read = {0};
    Await.until(
        "a datagram is in the ring",
        () -> {
          sendNumbers(sent[0], ++sent[0]);
          boolean inRing = Rings.count(sender, Counter.TX_ACCELERATED_PACKETS) > 0;
          if (!inRing) {
            assertThat(next(receiver)).isEqualTo(read[0]++);
          }
          return inRing;
        });
    sendNumbers(sent[0], sent[0] + 50);
    (receiverLeaves ? receiver : sender).setOption(StandardSocketOptions.SO_REUSEADDR, true);
    sendNumbers(sent[0] + 50, sent[0] + 100);
    for (int i = read[0]; i < sent[0] + 100; i++) {
      assertThat(next(receiver)).isEqualTo(i);
    }
    assertFlowIsOnTheKernel();
  }

  private void assertFlowIsOnTheKernel() throws Exception {
    long before = Rings.count(receiver, Counter.RX_KERNEL_PACKETS);
    sendNumbers(0, 20);
    assertNumbers(20);
    assertThat(Rings.count(receiver, Counter.RX_KERNEL_PACKETS)).isEqualTo(before + 20);
  }

  @Test
  void reuseBoundSocketsStayOnTheKernel() throws Exception {
    Map<SocketOption<Boolean>, Reason> reasons =
        Map.of(
            StandardSocketOptions.SO_REUSEADDR, Reason.SHARED_PORT,
            StandardSocketOptions.SO_REUSEPORT, Reason.SHARED_PORT);
    for (var entry : reasons.entrySet()) {
      DatagramChannel channel = own(DatagramChannel.open()).setOption(entry.getKey(), true);
      channel.bind(new InetSocketAddress(LOOPBACK, 0));
      for (int i = 0; i < 100; i++) {
        Rings.probe(sender, channel, channel.getLocalAddress());
      }
      assertThat(Rings.rowOf(channel).reason()).isEqualTo(entry.getValue().key());
      assertThat(Rings.count(channel, Counter.RX_KERNEL_PACKETS)).isEqualTo(100);
    }
  }

  private void sendNumbers(int from, int to) throws IOException {
    for (int i = from; i < to; i++) {
      sender.send(number(i), target);
    }
  }

  private void assertNumbers(int count) throws Exception {
    for (int i = 0; i < count; i++) {
      assertThat(next(receiver)).isEqualTo(i);
    }
  }

  private static long softwareDrops() throws Exception {
    return Rings.snapshot().total(Counter.RING_SOFTWARE_DROPS);
  }
}
