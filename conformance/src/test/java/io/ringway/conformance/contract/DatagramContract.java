package io.ringway.conformance.contract;

import static io.ringway.conformance.contract.Io.assertQuiet;
import static io.ringway.conformance.contract.Io.awaitReady;
import static io.ringway.conformance.contract.Io.bytes;
import static io.ringway.conformance.contract.Io.nonBlocking;
import static io.ringway.conformance.contract.Io.randomBytes;
import static java.net.StandardSocketOptions.SO_BROADCAST;
import static java.nio.channels.SelectionKey.OP_READ;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Background;
import io.ringway.conformance.udp.Rings;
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
import java.net.StandardProtocolFamily;
import java.nio.ByteBuffer;
import java.nio.channels.AlreadyConnectedException;
import java.nio.channels.AsynchronousCloseException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.DatagramChannel;
import java.nio.channels.IllegalBlockingModeException;
import java.nio.channels.MembershipKey;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Datagram channels and their adaptors. */
class DatagramContract extends Contract {
  private static final int LARGEST_IPV4_DATAGRAM = 65_507;

  private DatagramChannel sender;
  private DatagramChannel receiver;
  private SocketAddress target;

  @BeforeEach
  void bind() throws Exception {
    sender = boundDatagramChannel();
    receiver = boundDatagramChannel();
    target = receiver.getLocalAddress();
    Rings.warmUp(sender, receiver);
  }

  @Test
  void connectSendAndReceiveAllBindAnUnboundChannel() throws Exception {
    List<DatagramChannel> channels = List.of(unbound(), unbound(), unbound());
    assertThat(channels.get(0).getLocalAddress()).isNull();
    channels.get(0).connect(target);
    channels.get(1).send(bytes("x"), target);
    assertThat(nonBlocking(channels.get(2)).receive(ByteBuffer.allocate(1))).isNull();
    for (DatagramChannel channel : channels) {
      assertThat(channel.getLocalAddress()).isNotNull();
    }
  }

  @Test
  void aDatagramIsCutToTheBufferAndConsumedEvenWithNoRoom() throws Exception {
    for (String text : List.of("too long", "no room", "", "last")) {
      sender.send(bytes(text), target);
    }
    Rings.assertOnRings(receiver, () -> assertThat(next(receiver, 3)).isEqualTo("too"));
    assertThat(next(receiver, 0)).isEmpty();
    assertThat(next(receiver, 9)).isEmpty();
    assertThat(next(receiver, 9)).isEqualTo("last");
  }

  @Test
  void theLargestDatagramGetsThroughAndAByteMoreThrows() throws Exception {
    ByteBuffer largest = ByteBuffer.wrap(randomBytes(LARGEST_IPV4_DATAGRAM));
    assertThat(sender.send(largest, target)).isEqualTo(LARGEST_IPV4_DATAGRAM);
    ByteBuffer received = ByteBuffer.allocateDirect(1 << 16);
    Rings.assertOnRings(receiver, () -> receiver.receive(received));
    assertThat(received.flip()).isEqualTo(largest.flip());
    assertThatThrownBy(() -> sender.send(ByteBuffer.allocate(LARGEST_IPV4_DATAGRAM + 1), target))
        .isInstanceOf(IOException.class);
  }

  @Test
  void aConnectedChannelGathersScattersAndIsSelected() throws Exception {
    sender.connect(target);
    receiver.connect(sender.getLocalAddress());
    Rings.warmUp(sender, receiver);
    Selector selector = selector();
    nonBlocking(receiver).register(selector, OP_READ);
    Background<Integer> select = Background.blockedIn(selector::select);

    assertThat(sender.write(new ByteBuffer[] {bytes("a"), bytes("bc")})).isEqualTo(3);

    assertThat(select.result()).isOne();
    ByteBuffer[] parts = {ByteBuffer.allocate(2), ByteBuffer.allocate(2)};
    Rings.assertOnRings(receiver, () -> assertThat(receiver.read(parts)).isEqualTo(3));
    assertThat(parts).extracting(ByteBuffer::flip).containsExactly(bytes("ab"), bytes("c"));
    assertQuiet(selector);
  }

  @Test
  void aConnectedChannelSendsNoEmptyDatagramAndReadsNoneWithNoRoom() throws Exception {
    sender.connect(target);
    receiver.connect(sender.getLocalAddress());
    Rings.warmUp(sender, receiver);
    sender.write(bytes(""));
    sender.send(bytes(""), target);
    sender.write(bytes("x"));
    assertThat(receiver.read(ByteBuffer.allocate(0))).isZero();
    assertThat(next(receiver, 1)).isEqualTo("x");
  }

  @Test
  void disconnectKeepsPortOptionsKeysAndGroups() throws Exception {
    DatagramChannel channel = own(DatagramChannel.open(StandardProtocolFamily.INET));
    SocketAddress wildcard = channel.bind(new InetSocketAddress(0)).getLocalAddress();
    int port = channel.socket().getLocalPort();
    channel.setOption(SO_BROADCAST, true);
    MembershipKey membership =
        channel.join(
            InetAddress.getByName("239.255.0.1"), NetworkInterface.getByInetAddress(LOOPBACK));
    Selector selector = selector();
    SelectionKey key = nonBlocking(channel).register(selector, OP_READ);
    selector.selectNow();

    channel.connect(target);
    assertThatThrownBy(() -> channel.send(bytes("x"), sender.getLocalAddress()))
        .isInstanceOf(AlreadyConnectedException.class);
    channel.disconnect();

    assertThat(channel.getLocalAddress()).isEqualTo(wildcard);
    assertThat(channel.getOption(SO_BROADCAST)).isTrue();
    assertThat(membership.isValid()).isTrue();
    assertThat(membership.channel()).isSameAs(channel);
    sender.send(bytes("x"), new InetSocketAddress(LOOPBACK, port));
    assertThat(selector.select()).isOne();
    assertThat(selector.selectedKeys()).containsExactly(key);
  }

  @Test
  void portUnreachableReachesOnlyAConnectedChannelAndOnlyOnce() throws Exception {
    // A port that is connected elsewhere is still ours, and is unreachable for the sender.
    receiver.connect(boundDatagramChannel().getLocalAddress());
    ByteBuffer buffer = ByteBuffer.allocate(1);

    nonBlocking(sender).send(bytes("x"), target);
    assertThat(sender.receive(buffer)).isNull();

    sender.connect(target).write(bytes("x"));
    awaitReady(sender, OP_READ);
    assertThatThrownBy(() -> sender.read(buffer)).isInstanceOf(PortUnreachableException.class);
    assertThat(sender.read(buffer)).isZero();
  }

  @Test
  void consecutiveDatagramsFromOneSenderShareAnAddressObject() throws Exception {
    sender.send(bytes("1"), target);
    sender.send(bytes("2"), target);
    assertThat(receiver.receive(ByteBuffer.allocate(1)))
        .isEqualTo(sender.getLocalAddress())
        .isSameAs(receiver.receive(ByteBuffer.allocate(1)));
  }

  @Test
  void aChannelDroppedWithoutCloseGivesBackItsPort() throws Exception {
    SocketAddress address = DatagramChannel.open().bind(ANY_PORT).getLocalAddress();
    DatagramChannel successor = unbound();
    Await.until(
        "the port is free",
        () -> {
          System.gc();
          return catchThrowable(() -> successor.bind(address)) == null;
        });
  }

  @Test
  void closeAndInterruptFreeABlockedReceive() throws Exception {
    Background<String> closed = Background.blockedIn(() -> next(receiver, 1));
    receiver.close();
    assertThatThrownBy(closed::result).isExactlyInstanceOf(AsynchronousCloseException.class);

    Background<String> interrupted = Background.blockedIn(() -> next(sender, 1));
    interrupted.thread().interrupt();
    assertThatThrownBy(interrupted::result).isExactlyInstanceOf(ClosedByInterruptException.class);
    assertThat(sender.isOpen()).isFalse();
  }

  @Test
  void theAdaptorIsAMulticastSocketOfThisChannel() throws Exception {
    assertThat(sender.socket()).isInstanceOf(MulticastSocket.class).isSameAs(sender.socket());
    assertThat(sender.socket().getChannel()).isSameAs(sender);
    sender.socket().close();
    assertThat(sender.isOpen()).isFalse();
  }

  @Test
  void anUnboundAdaptorHasUnsetValues() throws Exception {
    DatagramSocket socket = unbound().socket();
    assertThat(socket.getLocalPort()).isZero();
    assertThat(socket.getPort()).isEqualTo(-1);
    assertThat(socket.getInetAddress()).isNull();
    assertThat(socket.isBound()).isFalse();
  }

  @Test
  void aClosedAdaptorForgetsItsOwnAddressButNotItsPeer() throws Exception {
    DatagramSocket socket = sender.connect(target).socket();
    socket.close();
    assertThat(socket.getLocalSocketAddress()).isNull();
    assertThat(socket.getLocalAddress()).isNull();
    assertThat(socket.getLocalPort()).isEqualTo(-1);
    assertThat(socket.isBound()).isTrue();
    assertThat(socket.isConnected()).isTrue();
    assertThat(socket.getRemoteSocketAddress()).isEqualTo(target);
  }

  @Test
  void theAdaptorReconnectsTranslatesErrorsAndIsSilentAfterClose() throws Exception {
    DatagramSocket socket = sender.socket();
    assertThatThrownBy(() -> socket.connect(UNRESOLVED)).isInstanceOf(SocketException.class);
    socket.connect(boundDatagramChannel().getLocalAddress());
    socket.connect(target);
    assertThat(sender.getRemoteAddress()).isEqualTo(target);
    socket.close();
    assertThatCode(() -> socket.connect(target)).doesNotThrowAnyException();
  }

  @Test
  void theAdaptorFillsInAMissingAddressAndKeepsAPacketsCapacity() throws Exception {
    DatagramSocket socket = sender.connect(target).socket();
    DatagramPacket received = new DatagramPacket(new byte[8], 8);
    for (String text : List.of("a", "longer")) {
      DatagramPacket packet = new DatagramPacket(text.getBytes(UTF_8), text.length());
      socket.send(packet);
      assertThat(packet.getSocketAddress()).isEqualTo(target);
      Rings.assertOnRings(receiver, () -> receiver.socket().receive(received));
      assertThat(new String(received.getData(), 0, received.getLength(), UTF_8)).isEqualTo(text);
      assertThat(received.getSocketAddress()).isEqualTo(sender.getLocalAddress());
    }
  }

  @Test
  void theAdaptorTimesOutAndRefusesANonBlockingChannel() throws Exception {
    DatagramSocket socket = receiver.socket();
    DatagramPacket packet = new DatagramPacket(new byte[1], 1);
    socket.setSoTimeout(20);
    assertThatThrownBy(() -> socket.receive(packet)).isInstanceOf(SocketTimeoutException.class);
    nonBlocking(receiver);
    assertThatThrownBy(() -> socket.receive(packet))
        .isInstanceOf(IllegalBlockingModeException.class);
  }

  private DatagramChannel unbound() throws IOException {
    return own(DatagramChannel.open());
  }

  private static String next(DatagramChannel channel, int room) throws IOException {
    ByteBuffer buffer = ByteBuffer.allocate(room);
    assertThat(channel.receive(buffer)).isNotNull();
    return UTF_8.decode(buffer.flip()).toString();
  }
}
