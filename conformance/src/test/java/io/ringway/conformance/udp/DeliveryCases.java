package io.ringway.conformance.udp;

import static java.nio.channels.SelectionKey.OP_READ;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.management.ThreadMXBean;
import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Background;
import io.ringway.internal.stats.Counter;
import java.lang.management.ManagementFactory;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.StandardProtocolFamily;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.DatagramChannel;
import java.nio.channels.Selector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

/** What arrives over rings, in which order, and whom it wakes. */
class DeliveryCases extends Cases {
  @Test
  void everySizeArrivesWhole() throws Exception {
    Random random = new Random(1);
    ByteBuffer received = ByteBuffer.allocateDirect(1 << 16);
    int[] edges = {0, 1, 64, 65, 2048, 2049, 32_768, 32_769, 65_507};
    Rings.assertOnRings(
        receiver,
        () -> {
          for (int i = 0; i < 300; i++) {
            byte[] payload = new byte[i < edges.length ? edges[i] : random.nextInt(65_508)];
            random.nextBytes(payload);
            assertThat(sender.send(ByteBuffer.wrap(payload), target)).isEqualTo(payload.length);
            int room = i % 3 == 2 && i > edges.length ? payload.length / 2 : payload.length;
            receiver.receive(received.clear().limit(room));
            assertThat(received.flip().equals(ByteBuffer.wrap(payload, 0, room))).isTrue();
          }
        });
  }

  @Test
  void aLongDatagramThatDoesNotFitIsDroppedWholeAndCountedOnce() throws Exception {
    long before = Rings.snapshot().total(Counter.RING_OUT_OF_BUFFER_DROPS);
    for (int i = 0; i < 100; i++) {
      sender.send(ByteBuffer.allocate(60_000), target);
    }
    receiver.configureBlocking(false);
    ByteBuffer buffer = ByteBuffer.allocate(1 << 16);
    int received = 0;
    for (; receiver.receive(buffer.clear()) != null; received++) {
      assertThat(buffer.position()).isEqualTo(60_000);
    }
    assertThat(received).isBetween(1, 99);
    long expected = before + 100 - received;
    Await.until(
        "the drops add up",
        () -> Rings.snapshot().total(Counter.RING_OUT_OF_BUFFER_DROPS) == expected);
  }

  @Test
  void wildcardSocketsSeeTheKernelsSourceAddresses() throws Exception {
    DatagramChannel dualStack = own(DatagramChannel.open()).bind(null);
    DatagramChannel ipv4 = own(DatagramChannel.open(StandardProtocolFamily.INET)).bind(null);
    for (DatagramChannel wildcard : List.of(dualStack, ipv4)) {
      DatagramChannel unbound = own(DatagramChannel.open());
      var to = new InetSocketAddress("127.0.0.2", wildcard.socket().getLocalPort());
      assertThat(Rings.warmUp(unbound, wildcard, to))
          .isEqualTo(new InetSocketAddress(LOOPBACK, unbound.socket().getLocalPort()));
    }
  }

  @Test
  @SuppressWarnings("AddressSelection") // This case needs the IPv6 loopback in particular.
  void ipv6CarriesItsOwnLargestDatagram() throws Exception {
    InetAddress loopback = InetAddress.getByName("::1");
    assumeTrue(NetworkInterface.getByInetAddress(loopback) != null, "this host has no ::1");
    DatagramChannel from = own(DatagramChannel.open());
    DatagramChannel dualStack = own(DatagramChannel.open()).bind(null);
    var to = new InetSocketAddress(loopback, dualStack.socket().getLocalPort());
    assertThat(Rings.warmUp(from, dualStack, to))
        .isEqualTo(new InetSocketAddress(loopback, from.socket().getLocalPort()));
    ByteBuffer buffer = ByteBuffer.allocate(1 << 16);
    from.send(ByteBuffer.allocate(65_527), to);
    Rings.assertOnRings(dualStack, () -> dualStack.receive(buffer));
    assertThat(buffer.position()).isEqualTo(65_527);
    assertThatThrownBy(() -> from.send(ByteBuffer.allocate(65_528), to))
        .isInstanceOf(SocketException.class);
  }

  @Test
  void manySendersKeepTheirOwnOrderAndAddresses() throws Exception {
    List<DatagramChannel> senders = new ArrayList<>();
    Map<SocketAddress, Integer> due = new HashMap<>();
    for (int i = 0; i < 20; i++) {
      DatagramChannel one = bound();
      Rings.warmUp(one, receiver);
      due.put(one.getLocalAddress(), i * 1000);
      senders.add(one);
    }
    for (int i = 0; i < 20 * 300; i++) {
      senders.get(i % 20).send(number(i % 20 * 1000 + i / 20), target);
    }
    Rings.assertOnRings(
        receiver,
        () -> {
          for (int i = 0; i < 20 * 300; i++) {
            ByteBuffer buffer = number(0);
            SocketAddress from = receiver.receive(buffer);
            assertThat(buffer.getInt(0)).isEqualTo(due.merge(from, 1, Integer::sum) - 1);
          }
        });
  }

  @Test
  void whatTheKernelStillHoldsComesAheadOfTheRing() throws Exception {
    DatagramChannel late = bound();
    int sent = 0;
    int received = 0;
    // The receiver stays fifty behind, so that the move finds datagrams in the kernel's queue.
    while (Rings.count(late, Counter.TX_ACCELERATED_PACKETS) < 60) {
      late.send(number(sent++), target);
      if (sent > 50 || sent == 1) {
        assertThat(next(receiver)).isEqualTo(received++);
      }
      assertThat(sent).as("datagrams sent with no ring").isLessThan(60_000);
    }
    while (received < sent) {
      assertThat(next(receiver)).isEqualTo(received++);
    }
  }

  @Test
  void neitherABusyRingNorABusyKernelStarvesTheOther() throws Exception {
    DatagramSocket plain = plain();
    receiver.configureBlocking(false);
    for (int i = 0; i < 100; i++) {
      plain.send(packet(-1, target));
      sender.send(number(1), target);
    }
    int fromKernel = 0;
    for (int i = 0; fromKernel < 100; i++) {
      int value = next(receiver);
      fromKernel += value < 0 ? 1 : 0;
      if (value > 0) {
        sender.send(number(1), target); // The ring never runs dry.
      }
      assertThat(fromKernel).isLessThanOrEqualTo(i / 2 + 2);
      assertThat(i).isLessThan(1_000_000);
    }
  }

  @Test
  void aBlockedReceiveIsWokenByEitherPath() throws Exception {
    DatagramSocket plain = plain();
    receiver.socket().setSoTimeout(600_000);
    Callable<Integer> timed =
        () -> {
          DatagramPacket packet = packet(0, target);
          receiver.socket().receive(packet);
          return ByteBuffer.wrap(packet.getData()).getInt();
        };
    for (Callable<Integer> receive : List.<Callable<Integer>>of(() -> next(receiver), timed)) {
      Background<Integer> byRing = Background.blockedIn(receive);
      sender.send(number(1), target);
      assertThat(byRing.result()).isOne();
      Background<Integer> byKernel = Background.blockedIn(receive);
      plain.send(packet(2, target));
      assertThat(byKernel.result()).isEqualTo(2);
    }
  }

  @Test
  void anInterruptClosesASocketThatWaitsOnRings() throws Exception {
    Background<Integer> blocked = Background.blockedIn(() -> next(receiver));
    blocked.thread().interrupt();
    assertThatThrownBy(blocked::result).isExactlyInstanceOf(ClosedByInterruptException.class);
    own(DatagramChannel.open()).bind(target);
  }

  @Test
  void twoSelectorsAreWokenByEitherPathAndAReceiveThenSucceeds() throws Exception {
    DatagramSocket plain = plain();
    receiver.configureBlocking(false);
    List<Selector> selectors = List.of(own(Selector.open()), own(Selector.open()));
    for (int round = 0; round < 4; round++) {
      List<Background<Integer>> selects = new ArrayList<>();
      for (Selector selector : selectors) {
        receiver.register(selector, OP_READ);
        selects.add(Background.blockedIn(() -> selector.select(key -> {})));
      }
      if (round % 2 == 0) {
        sender.send(number(round), target);
      } else {
        plain.send(packet(round, target));
      }
      for (Background<Integer> select : selects) {
        assertThat(select.result()).isOne();
      }
      assertThat(receiver.receive(number(0))).isNotNull();
    }
  }

  @Test
  void blockingEchoLosesNoWakeUpOnVirtualThreadsEither() throws Exception {
    Rings.warmUp(/* sender= */ receiver, /* receiver= */ sender);
    FutureTask<Void> echo =
        new FutureTask<>(
            () -> {
              ByteBuffer buffer = number(0);
              for (int i = 0; i < 2000; i++) {
                SocketAddress from = receiver.receive(buffer.clear());
                receiver.send(buffer.flip(), from);
              }
              return null;
            });
    if (Runtime.version().feature() >= 21) {
      Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, echo);
    } else {
      new Thread(echo).start();
    }
    Rings.assertOnRings(
        sender,
        () -> {
          for (int i = 0; i < 2000; i++) {
            sender.send(number(i), target);
            assertThat(next(sender)).isEqualTo(i);
          }
        });
    echo.get();
  }

  @Test
  void steadyTrafficAllocatesNothing() throws Exception {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    ByteBuffer buffer = ByteBuffer.allocateDirect(64);
    long least = Long.MAX_VALUE;
    for (int round = 0; round < 20 && least > 0; round++) {
      long before = threads.getCurrentThreadAllocatedBytes();
      for (int i = 0; i < 10_000; i++) {
        sender.send(buffer.clear(), target);
        receiver.receive(buffer.clear());
      }
      least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
    }
    assertThat(least).isZero();
  }
}
