package io.ringway.conformance.udp;

import static io.ringway.conformance.udp.Cases.LOOPBACK;
import static io.ringway.conformance.udp.Cases.packet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Background;
import io.ringway.conformance.harness.Variant;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Reason;
import java.io.IOException;
import java.net.BindException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.MulticastSocket;
import java.net.NetworkInterface;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What {@link DatagramSocketIT} runs on the JDK, on Ringway's kernel path and on rings. */
class PacketSockets {
  private static final int RELEASE = Runtime.version().feature();
  private static final boolean RINGS = Variant.current().usesRings();

  private final List<AutoCloseable> owned = new ArrayList<>();
  private DatagramSocket sender;
  private DatagramSocket receiver;
  private SocketAddress target;

  @BeforeEach
  void openPair() throws Exception {
    sender = own(new DatagramSocket(0, LOOPBACK));
    receiver = own(new DatagramSocket(0, LOOPBACK));
    target = receiver.getLocalSocketAddress();
    warmUp(receiver, target);
  }

  @AfterEach
  void closeEverything() throws Exception {
    for (AutoCloseable resource : owned) {
      resource.close();
    }
  }

  @Test
  void ordinarySocketsExchangeDatagramsInOrder() throws Exception {
    long before = RINGS ? count(receiver, Counter.RX_ACCELERATED_PACKETS) : 0;
    for (int i = 0; i < 100; i++) {
      sender.send(packet(i, target));
    }
    for (int i = 0; i < 100; i++) {
      assertThat(next(receiver)).isEqualTo(i);
    }
    assertThat(receiver.getBroadcast()).isTrue();
    assertThat(receiver.getChannel()).isNull();
    if (RINGS) {
      assertThat(count(receiver, Counter.RX_ACCELERATED_PACKETS)).isEqualTo(before + 100);
    }
  }

  @Test
  void aSubclassSeesOnlyTheProgramsCalls() throws Exception {
    List<String> calls = new ArrayList<>();
    DatagramSocket subclass =
        new DatagramSocket(0, LOOPBACK) {
          @Override
          public void close() {
            calls.add("close");
            super.close();
          }
        };
    try (subclass) {
      warmUp(subclass, subclass.getLocalSocketAddress());
    }
    assertThat(calls).containsExactly("close");
  }

  @Test
  void socketsPairWithChannels() throws Exception {
    DatagramChannel channel = own(DatagramChannel.open()).bind(new InetSocketAddress(LOOPBACK, 0));
    warmUp(channel.socket(), channel.getLocalAddress());
    sender = channel.socket();
    warmUp(receiver, target);
    channel.send(Cases.number(7), target);
    assertThat(next(receiver)).isEqualTo(7);
  }

  @Test
  void aBroadcastReachesASocketThatHasARing() throws Exception {
    DatagramSocket wildcard = own(new DatagramSocket());
    int port = wildcard.getLocalPort();
    warmUp(wildcard, new InetSocketAddress(LOOPBACK, port));
    DatagramSocket broadcaster = own(new DatagramSocket(0, LOOPBACK));
    long before = RINGS ? count(wildcard, Counter.RX_KERNEL_PACKETS) : 0;
    for (int i = 0; i < 200; i++) {
      (i % 2 == 0 ? sender : broadcaster)
          .send(packet(i, new InetSocketAddress("127.255.255.255", port)));
      assertThat(next(wildcard)).isEqualTo(i);
    }
    if (RINGS) {
      assertThat(count(wildcard, Counter.RX_KERNEL_PACKETS)).isEqualTo(before + 200);
      SocketAddress from = broadcaster.getLocalSocketAddress();
      Await.until("it shows", () -> Rings.rowOf(from).reason().equals(Reason.BROADCAST.key()));
    }
  }

  @Test
  void aMulticastSocketHearsItsGroupAndIsCounted() throws Exception {
    MulticastSocket member = own(new MulticastSocket());
    var group = new InetSocketAddress(InetAddress.getByName("239.255.0.2"), member.getLocalPort());
    NetworkInterface loopback = NetworkInterface.getByInetAddress(LOOPBACK);
    member.joinGroup(group, loopback);
    member.setNetworkInterface(loopback);
    member.setTimeToLive(0);
    member.send(packet(3, group));
    assertThat(next(member)).isEqualTo(3);
    if (RINGS) {
      assertThat(count(member, Counter.RX_KERNEL_PACKETS)).isEqualTo(1);
      assertThat(Rings.rowOf(member.getLocalSocketAddress()).reason())
          .isEqualTo(Reason.MULTICAST.key());
    }
  }

  @Test
  void aPendingInterruptChangesNothing() throws Exception {
    Thread.currentThread().interrupt();
    try {
      sender.send(packet(1, target));
      assertThat(next(receiver)).isEqualTo(1);
      receiver.setSoTimeout(20);
      assertThatThrownBy(() -> next(receiver)).isInstanceOf(SocketTimeoutException.class);
      assertThat(Thread.currentThread().isInterrupted()).isTrue();
    } finally {
      Thread.interrupted();
    }
    assertThat(receiver.isClosed()).isFalse();
  }

  @Test
  void anInterruptedReceiveSleepsOnWithItsFlagSet() throws Exception {
    CompletableFuture<Path> status = new CompletableFuture<>();
    Background<List<Integer>> reader =
        Background.blockedIn(
            () -> {
              status.complete(Path.of("/proc/thread-self/status").toRealPath());
              return List.of(next(receiver), next(receiver), next(receiver));
            });
    reader.thread().interrupt();
    awaitDeepSleep(status.get());
    assertThat(reader.thread().isInterrupted()).isTrue();
    sender.send(packet(1, target));
    awaitDeepSleep(status.get());
    // A new sender's first datagram comes through the kernel, or brings a new ring.
    own(new DatagramSocket(0, LOOPBACK)).send(packet(2, target));
    awaitDeepSleep(status.get());
    sender.send(packet(3, target));
    assertThat(reader.result()).containsExactlyInAnyOrder(1, 2, 3);
  }

  @Test
  void closeFreesAReceiveThatIgnoredAnInterrupt() throws Exception {
    Background<Integer> reader =
        Background.blockedIn(
            () -> {
              Thread.currentThread().interrupt();
              return next(receiver);
            });
    receiver.close();
    assertThatThrownBy(reader::result)
        .isExactlyInstanceOf(SocketException.class)
        .hasMessage("Socket closed");
  }

  @Test
  void anInterruptClosesTheSocketOfAWaitingVirtualThread() throws Exception {
    FutureTask<Integer> read = new FutureTask<>(() -> next(receiver));
    Thread thread = startVirtual(read);
    Await.until("it waits", () -> thread.getState().name().endsWith("WAITING"));
    thread.interrupt();
    assertThatThrownBy(read::get)
        .cause()
        .isExactlyInstanceOf(SocketException.class)
        .hasMessage("Closed by interrupt");
    assertThat(receiver.isClosed()).isTrue();
  }

  @Test
  void anInterruptedVirtualThreadThatNeedNotWaitGoesOn() throws Exception {
    FutureTask<Integer> read =
        new FutureTask<>(
            () -> {
              Thread.currentThread().interrupt();
              sender.send(packet(5, target));
              return next(receiver);
            });
    startVirtual(read);
    assertThat(read.get()).isEqualTo(5);
    assertThat(receiver.isClosed()).isFalse();
  }

  @Test
  void aBlockedReceiveLeavesItsPacketToTheProgram() throws Exception {
    assumeTrue(RELEASE < 24, "later JDKs hold the packet's monitor");
    DatagramPacket packet = new DatagramPacket(new byte[8], 8);
    Background<DatagramPacket> reader = Background.blockedIn(receiveInto(packet));
    byte[] replacement = new byte[3];
    packet.setData(replacement, 1, 2);
    sender.send(packet(0x01020304, target));
    assertThat(reader.result().getLength()).isEqualTo(2);
    assertThat(replacement).containsExactly(0, 1, 2);
  }

  @Test
  void theHolderOfAPacketsMonitorCanCloseTheSocket() throws Exception {
    DatagramPacket packet = new DatagramPacket(new byte[8], 8);
    Background<DatagramPacket> reader;
    synchronized (packet) {
      reader = Background.call(receiveInto(packet));
      Await.until("it blocks", () -> reader.thread().getState() == Thread.State.BLOCKED);
      receiver.close();
    }
    assertThatThrownBy(reader::result).isExactlyInstanceOf(SocketException.class);
  }

  @Test
  void aDroppedSocketGivesItsPortBack() throws Exception {
    SocketAddress address = openAndDrop();
    Await.until(
        "the port is free",
        () -> {
          System.gc();
          try (DatagramSocket successor = new DatagramSocket(address)) {
            return successor.isBound();
          } catch (BindException stillHeld) {
            return false;
          }
        });
  }

  private SocketAddress openAndDrop() throws Exception {
    DatagramSocket dropped = new DatagramSocket(0, LOOPBACK);
    warmUp(dropped, dropped.getLocalSocketAddress());
    return dropped.getLocalSocketAddress();
  }

  private Callable<DatagramPacket> receiveInto(DatagramPacket packet) {
    return () -> {
      receiver.receive(packet);
      return packet;
    };
  }

  /** The status counts context switches, so one that stays the same is of a thread that rests. */
  private static void awaitDeepSleep(Path status) throws Exception {
    Await.until(
        "the thread sleeps and is not woken",
        () -> {
          String before = activity(status);
          Thread.sleep(30);
          return before.contains("State:\tS") && before.equals(activity(status));
        });
  }

  private static String activity(Path status) throws IOException {
    return Files.readAllLines(status).stream()
        .filter(line -> line.startsWith("State:") || line.contains("ctxt_switches"))
        .toList()
        .toString();
  }

  private static Thread startVirtual(Runnable task) throws ReflectiveOperationException {
    assumeTrue(RELEASE >= 21, "this JDK has no virtual threads");
    return (Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, task);
  }

  /** Where there are rings, sends until a datagram has come by one. */
  private void warmUp(DatagramSocket to, SocketAddress address) throws Exception {
    long before = RINGS ? count(to, Counter.RX_ACCELERATED_PACKETS) : 0;
    Await.until(
        "a probe comes by ring",
        () -> {
          sender.send(packet(-1, address));
          assertThat(next(to)).isEqualTo(-1);
          return !RINGS || count(to, Counter.RX_ACCELERATED_PACKETS) > before;
        });
  }

  private static long count(DatagramSocket socket, Counter counter) throws Exception {
    return Rings.rowOf(socket.getLocalSocketAddress()).get(counter);
  }

  private static int next(DatagramSocket socket) throws IOException {
    byte[] bytes = new byte[Integer.BYTES];
    socket.receive(new DatagramPacket(bytes, bytes.length));
    return ByteBuffer.wrap(bytes).getInt();
  }

  private <T extends AutoCloseable> T own(T resource) {
    owned.add(resource);
    return resource;
  }
}
