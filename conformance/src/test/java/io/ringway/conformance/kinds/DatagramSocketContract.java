package io.ringway.conformance.kinds;

import static io.ringway.conformance.kinds.Endpoint.randomBytes;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Background;
import io.ringway.conformance.harness.Routes;
import io.ringway.conformance.harness.Variant;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Scope;
import io.ringway.internal.stats.parser.Row;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.MulticastSocket;
import java.net.NetworkInterface;
import java.net.PortUnreachableException;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.StandardSocketOptions;
import java.nio.channels.DatagramChannel;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** DatagramSocket and MulticastSocket, as their constructors make them. */
class DatagramSocketContract extends Fixture {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
  private static final int LARGEST = 65_507;

  private DatagramSocket near;
  private DatagramSocket far;

  @BeforeEach
  void openPair() throws Exception {
    near = bound();
    far = bound();
    prove(near, far);
    prove(far, near);
  }

  @Test
  void datagramsKeepTheirBoundsTheirOrderAndTheirSource() throws Exception {
    List<byte[]> sent = Stream.of(100, 0, 1, 1_400).map(Endpoint::randomBytes).toList();

    Routes.assertReceivesByRing(
        1_501,
        () -> {
          for (byte[] bytes : sent) {
            near.send(new DatagramPacket(bytes, bytes.length, far.getLocalSocketAddress()));
          }
          for (byte[] bytes : sent) {
            DatagramPacket packet = receive(far, 2_000);
            assertThat(Arrays.copyOf(packet.getData(), packet.getLength())).isEqualTo(bytes);
            assertThat(packet.getSocketAddress()).isEqualTo(near.getLocalSocketAddress());
          }
        });
  }

  @Test
  void theLargestDatagramGetsThroughAndALargerOneIsRefused() throws Exception {
    byte[] bytes = randomBytes(LARGEST + 1);
    SocketAddress target = far.getLocalSocketAddress();

    assertThatThrownBy(() -> near.send(new DatagramPacket(bytes, LARGEST + 1, target)))
        .isInstanceOf(SocketException.class)
        .hasMessage("Message too long");
    near.send(new DatagramPacket(bytes, LARGEST, target));

    assertThat(receive(far, LARGEST).getData()).isEqualTo(Arrays.copyOf(bytes, LARGEST));
  }

  @Test
  void aPacketTakesWhatFitsAtItsOffsetAndKeepsItsCapacity() throws Exception {
    byte[] room = "......".getBytes(US_ASCII);
    DatagramPacket packet = new DatagramPacket(room, 1, 3);
    send(near, far, "a");
    send(near, far, "bcdef");

    far.receive(packet);
    assertThat(packet.getLength()).isOne();
    far.receive(packet);

    assertThat(new String(room, US_ASCII)).isEqualTo(".bcd..");
    assertNothingComes(far);
  }

  @Test
  void aTimeoutIsWaitedOutAndLeavesTheSocketUsable() throws Exception {
    long start = System.nanoTime();

    assertNothingComes(far);

    assertThat(System.nanoTime() - start)
        .isGreaterThanOrEqualTo(MILLISECONDS.toNanos(QUIET_MILLIS));
    Routes.assertReceivesByRing(5, () -> pass(near, far, "after"));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 100_000})
  void aDatagramWakesABlockedReceiverWhichHoldsUpNoSend(int timeout) throws Exception {
    far.setSoTimeout(timeout);
    Background<String> receiver = Background.blockedIn(() -> text(far));
    pass(far, near, "out");

    send(near, far, "in");

    assertThat(receiver.result()).isEqualTo("in");
  }

  @Test
  void aCloseFreesABlockedReceiverAndThePort() throws Exception {
    SocketAddress address = far.getLocalSocketAddress();
    Background<String> receiver = Background.blockedIn(() -> text(far));

    far.close();

    assertThatThrownBy(receiver::result)
        .isInstanceOf(SocketException.class)
        .hasMessage("Socket closed");
    assertThatThrownBy(() -> send(far, near, "x")).isInstanceOf(SocketException.class);
    prove(near, own(new DatagramSocket(address)));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 100_000})
  void anInterruptLeavesAPlatformThreadWaitingAndTheSocketOpen(int timeout) throws Exception {
    far.setSoTimeout(timeout);
    Background<String> receiver =
        Background.blockedIn(() -> text(far) + " " + Thread.interrupted());

    receiver.thread().interrupt();
    receiver.thread().join(QUIET_MILLIS);

    assertThat(receiver.isDone()).isFalse();
    send(near, far, "flag");
    assertThat(receiver.result()).isEqualTo("flag true");
    assertThat(far.isClosed()).isFalse();
  }

  @Test
  void anInterruptedPlatformThreadCanSendAndReceive() throws Exception {
    Background<Boolean> flagged =
        Background.call(
            () -> {
              Thread.currentThread().interrupt();
              pass(near, far, "x");
              return Thread.interrupted();
            });

    assertThat(flagged.result()).isTrue();
  }

  @Test
  @EnabledForJreRange(min = JRE.JAVA_21)
  void anInterruptFreesAVirtualThreadAndClosesTheSocket() throws Exception {
    FutureTask<String> receive = new FutureTask<>(() -> text(far));
    Thread virtual =
        (Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, receive);
    assertStaysPending(receive);

    virtual.interrupt();

    assertThatThrownBy(() -> Endpoint.resultOf(receive))
        .isInstanceOf(SocketException.class)
        .hasMessage("Closed by interrupt");
    assertThat(far.isClosed()).isTrue();
  }

  @Test
  void aConnectedSocketHearsOnlyItsPeerUntilItDisconnects() throws Exception {
    DatagramSocket stranger = bound();
    prove(stranger, far);
    int port = far.getLocalPort();

    far.connect(near.getLocalSocketAddress());
    send(stranger, far, "lost");
    pass(near, far, "heard");
    assertNothingComes(far);
    far.send(new DatagramPacket(new byte[] {'a'}, 1));
    assertThat(text(near)).isEqualTo("a");
    assertThatThrownBy(() -> send(far, stranger, "x")).isInstanceOf(IllegalArgumentException.class);

    far.disconnect();
    assertThat(far.getLocalPort()).isEqualTo(port);
    pass(stranger, far, "heard again");
  }

  @Test
  void everyConnectDiscardsWhatIsQueuedEvenToTheSamePeer() throws Exception {
    for (int i = 0; i < 2; i++) {
      send(near, far, "queued");
      Thread.sleep(QUIET_MILLIS); // No call can tell that a datagram has come, and leave it there.

      far.connect(near.getLocalSocketAddress());

      assertNothingComes(far);
      prove(near, far);
    }
  }

  @Test
  void aConnectedSocketLearnsThatItsPeerHasGone() throws Exception {
    near.connect(far.getLocalSocketAddress());
    prove(near, far);
    near.setSoTimeout(10);

    far.close();

    Await.until(
        "the port is unreachable",
        () ->
            catchThrowable(
                    () -> {
                      near.send(new DatagramPacket(new byte[1], 1));
                      text(near);
                    })
                instanceof PortUnreachableException);
  }

  @Test
  void optionsHaveTheJdksDefaultsAndKeepWhatIsSet() throws Exception {
    assertThat(near.getChannel()).isNull();
    assertThat(near.getBroadcast()).isTrue();
    assertThat(near.getReuseAddress()).isFalse();
    assertThat(near.getSoTimeout()).isZero();

    near.setBroadcast(false);
    near.setTrafficClass(16);
    near.setSendBufferSize(70_000);
    near.setOption(StandardSocketOptions.SO_RCVBUF, 80_000);

    assertThat(near.getBroadcast()).isFalse();
    assertThat(
            List.of(near.getTrafficClass(), near.getSendBufferSize(), near.getReceiveBufferSize()))
        .containsExactly(16, 70_000, 80_000);
    assertThatThrownBy(() -> near.getOption(StandardSocketOptions.TCP_NODELAY))
        .isInstanceOf(UnsupportedOperationException.class);
    prove(near, far);
    prove(far, near);
  }

  @Test
  void aSocketPairsWithAChannel() throws Exception {
    DatagramSocket adaptor = own(DatagramChannel.open()).bind(Listener.ANY_PORT).socket();

    prove(near, adaptor);
    prove(adaptor, near);
  }

  @Test
  void aMulticastSocketWithAPortOfItsOwnIsLikeAnyOther() throws Exception {
    MulticastSocket socket = own(new MulticastSocket(null));
    assertThat(socket.getReuseAddress()).isTrue();
    socket.setReuseAddress(false);
    socket.bind(Listener.ANY_PORT);

    prove(near, socket);
    prove(socket, near);
  }

  @Test
  @SuppressWarnings("AddressSelection") // A literal has one address.
  void aMulticastSocketHearsItsGroupUntilItLeaves() throws Exception {
    NetworkInterface loopback = NetworkInterface.getByInetAddress(LOOPBACK);
    MulticastSocket member = own(new MulticastSocket(0));
    var group = new InetSocketAddress("239.255.77.1", member.getLocalPort());
    DatagramPacket packet = new DatagramPacket(new byte[] {'g'}, 1, group);
    near.setOption(StandardSocketOptions.IP_MULTICAST_IF, loopback);
    near.setOption(StandardSocketOptions.IP_MULTICAST_TTL, 0);

    member.joinGroup(group, loopback);
    near.send(packet);
    assertThat(text(member)).isEqualTo("g");

    member.leaveGroup(group, loopback);
    near.send(packet);
    assertNothingComes(member);
  }

  private DatagramSocket bound() throws SocketException {
    return own(new DatagramSocket(0, LOOPBACK));
  }

  /** Sends probes until one has taken this variant's path. */
  private static void prove(DatagramSocket from, DatagramSocket to) throws Exception {
    pass(from, to, "probe");
    if (Variant.current() == Variant.KERNEL) {
      assertThat(rowOf(to).get(Counter.RX_KERNEL_PACKETS)).isPositive();
      assertThat(rowOf(to).get(Counter.RX_ACCELERATED_PACKETS)).isZero();
    } else if (Variant.current().usesRings()) {
      long before = rowOf(to).get(Counter.RX_ACCELERATED_PACKETS);
      Await.until(
          "a probe comes by ring",
          () -> {
            pass(from, to, "probe");
            return rowOf(to).get(Counter.RX_ACCELERATED_PACKETS) > before;
          });
    }
  }

  private static Row rowOf(DatagramSocket socket) throws Exception {
    SocketAddress local = socket.getLocalSocketAddress();
    return Routes.stats().read().openRows(Scope.SOCKET).stream()
        .filter(row -> row.protocol().equals("udp") && local.equals(row.local()))
        .findFirst()
        .orElseThrow(() -> new AssertionError("the stats do not list " + local));
  }

  private static void pass(DatagramSocket from, DatagramSocket to, String text) throws IOException {
    send(from, to, text);
    assertThat(text(to)).isEqualTo(text);
  }

  private static void send(DatagramSocket from, DatagramSocket to, String text) throws IOException {
    from.send(
        new DatagramPacket(text.getBytes(US_ASCII), text.length(), to.getLocalSocketAddress()));
  }

  private static DatagramPacket receive(DatagramSocket socket, int room) throws IOException {
    DatagramPacket packet = new DatagramPacket(new byte[room], room);
    socket.receive(packet);
    return packet;
  }

  private static String text(DatagramSocket socket) throws IOException {
    DatagramPacket packet = receive(socket, 100);
    return new String(packet.getData(), 0, packet.getLength(), US_ASCII);
  }

  private static void assertNothingComes(DatagramSocket socket) throws IOException {
    socket.setSoTimeout((int) QUIET_MILLIS);
    assertThatThrownBy(() -> text(socket))
        .isInstanceOf(SocketTimeoutException.class)
        .hasMessage("Receive timed out");
    socket.setSoTimeout(0);
  }
}
