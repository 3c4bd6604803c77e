package io.ringway.conformance.contract;

import static io.ringway.conformance.contract.Io.bytes;
import static io.ringway.conformance.contract.Io.nonBlocking;
import static io.ringway.conformance.contract.Io.openDescriptors;
import static java.nio.channels.SelectionKey.OP_CONNECT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Background;
import io.ringway.conformance.harness.Effort;
import java.io.IOException;
import java.net.BindException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.SocketTimeoutException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.AlreadyBoundException;
import java.nio.channels.AlreadyConnectedException;
import java.nio.channels.AsynchronousCloseException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.ConnectionPendingException;
import java.nio.channels.NoConnectionPendingException;
import java.nio.channels.NotYetBoundException;
import java.nio.channels.NotYetConnectedException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.channels.UnresolvedAddressException;
import java.nio.channels.UnsupportedAddressTypeException;
import java.util.concurrent.CyclicBarrier;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** Binding, connecting and accepting. */
class ConnectContract extends Contract {
  @Test
  void eachWrongStateHasItsOwnExceptionAndLeavesTheChannelOpen() throws Exception {
    FarListener listener = farListener();
    SocketAddress address = listener.address();
    SocketChannel channel = nonBlocking(own(SocketChannel.open()));

    assertRefused(channel::finishConnect, NoConnectionPendingException.class);
    assertRefused(() -> channel.read(ByteBuffer.allocate(1)), NotYetConnectedException.class);
    assertRefused(() -> channel.write(bytes("x")), NotYetConnectedException.class);
    assertRefused(channel::shutdownInput, NotYetConnectedException.class);
    assertRefused(channel::shutdownOutput, NotYetConnectedException.class);
    assertRefused(() -> channel.connect(UNRESOLVED), UnresolvedAddressException.class);
    assertRefused(
        () -> channel.connect(UnixDomainSocketAddress.of("unused")),
        UnsupportedAddressTypeException.class);

    assertThat(channel.connect(address)).isFalse();
    assertThat(channel.isConnectionPending()).isTrue();
    assertRefused(() -> channel.connect(address), ConnectionPendingException.class);
    assertRefused(() -> channel.bind(null), ConnectionPendingException.class);
    assertRefused(() -> channel.write(bytes("x")), NotYetConnectedException.class);

    Await.until("connected", channel::finishConnect);
    assertThat(channel.finishConnect()).isTrue();
    assertThat(channel.isConnectionPending()).isFalse();
    assertRefused(() -> channel.connect(address), AlreadyConnectedException.class);
    assertRefused(() -> channel.bind(null), AlreadyBoundException.class);
    proven(new Pair(channel, own(listener.accept())));
  }

  @Test
  void finishConnectCanBlockToFinishANonBlockingConnect() throws Exception {
    FarListener listener = farListener();
    SocketChannel channel = nonBlocking(own(SocketChannel.open()));
    channel.connect(listener.address());
    channel.configureBlocking(true);
    assertThat(channel.finishConnect()).isTrue();
    proven(new Pair(channel, own(listener.accept())));
  }

  @Test
  void aListenerMustBeBoundExactlyOnce() throws Exception {
    ServerSocketChannel listener = own(ServerSocketChannel.open());
    assertThat(listener.getLocalAddress()).isNull();
    assertRefused(listener::accept, NotYetBoundException.class);
    assertRefused(() -> listener.bind(listener().getLocalAddress()), BindException.class);
    listener.bind(ANY_PORT);
    assertRefused(() -> listener.bind(ANY_PORT), AlreadyBoundException.class);
  }

  @Test
  void aRefusedConnectClosesTheChannel() throws Exception {
    SocketAddress nobody = refusingAddress();
    SocketChannel blocking = own(SocketChannel.open());
    assertRefused(() -> blocking.connect(nobody), ConnectException.class);
    assertThat(blocking.isOpen()).isFalse();

    SocketChannel selected = nonBlocking(own(SocketChannel.open()));
    Selector selector = selector();
    SelectionKey key = selected.register(selector, OP_CONNECT);
    selected.connect(nobody);
    assertThat(selector.select()).isOne();
    assertThat(key.isConnectable()).isTrue();
    assertRefused(selected::finishConnect, ConnectException.class);
    assertThat(selected.isOpen()).isFalse();
    assertThat(key.isValid()).isFalse();
  }

  @Test
  void aFailingConnectRacingWithCloseNeitherHangsNorLooksConnected() throws Exception {
    SocketAddress nobody = refusingAddress();
    for (int round = 0; round < Effort.times(100, 2_000); round++) {
      SocketChannel channel = SocketChannel.open();
      CyclicBarrier start = new CyclicBarrier(2);
      Background<Boolean> connect =
          Background.call(
              () -> {
                start.await();
                return channel.connect(nobody);
              });
      start.await();
      channel.close();
      assertThatThrownBy(connect::result).isInstanceOf(IOException.class);
      assertThat(channel.isConnected()).isFalse();
    }
  }

  @Test
  void failedOpensLeakNothing() throws Exception {
    SocketAddress nobody = refusingAddress();
    assertRefused(() -> SocketChannel.open(nobody), ConnectException.class);
    long before = openDescriptors();
    for (int i = 0; i < Effort.times(500, 125_000); i++) {
      assertRefused(() -> SocketChannel.open(nobody), ConnectException.class);
      assertRefused(() -> SocketChannel.open(UNRESOLVED), UnresolvedAddressException.class);
    }
    Await.until("the descriptors are back", () -> openDescriptors() <= before);
  }

  @Test
  void closeAndInterruptFreeAConnectThatGetsNoAnswer() throws Exception {
    SocketAddress busy = listenerWithAFullBacklog();

    SocketChannel closed = own(SocketChannel.open());
    Background<Boolean> first = Background.blockedIn(() -> closed.connect(busy));
    closed.close();
    assertRefused(first::result, AsynchronousCloseException.class);

    SocketChannel interrupted = own(SocketChannel.open());
    Background<Boolean> second = Background.blockedIn(() -> interrupted.connect(busy));
    second.thread().interrupt();
    assertRefused(second::result, ClosedByInterruptException.class);
  }

  @Test
  void theAdaptorsConnectTimesOutAndCloses() throws Exception {
    SocketAddress busy = listenerWithAFullBacklog();
    SocketChannel channel = own(SocketChannel.open());
    assertRefused(() -> channel.socket().connect(busy, 30), SocketTimeoutException.class);
    assertThat(channel.isOpen()).isFalse();
  }

  @Test
  void connectTurnsAWildcardBindIntoARealAddress() throws Exception {
    ServerSocketChannel listener = own(ServerSocketChannel.open()).bind(ANY_PORT);
    SocketChannel client = own(SocketChannel.open()).bind(new InetSocketAddress(0));
    int port = client.socket().getLocalPort();
    client.connect(listener.getLocalAddress());
    Pair pair = proven(new Pair(client, own(listener.accept())));

    assertThat(client.getLocalAddress())
        .isEqualTo(new InetSocketAddress(LOOPBACK, port))
        .isEqualTo(pair.far().getRemoteAddress());
    assertThat(client.getRemoteAddress()).isEqualTo(pair.far().getLocalAddress());
  }

  /** Linux queues one connection more than the backlog, and ignores the SYNs after that. */
  private SocketAddress listenerWithAFullBacklog() throws IOException {
    SocketAddress address = own(ServerSocketChannel.open()).bind(ANY_PORT, 1).getLocalAddress();
    own(SocketChannel.open(address));
    own(SocketChannel.open(address));
    return address;
  }

  private static void assertRefused(ThrowingCallable call, Class<? extends Exception> type) {
    assertThatThrownBy(call).isExactlyInstanceOf(type);
  }
}
