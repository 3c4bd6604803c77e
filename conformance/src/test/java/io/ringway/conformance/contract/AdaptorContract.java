package io.ringway.conformance.contract;

import static io.ringway.conformance.contract.Io.assertEndOfStream;
import static io.ringway.conformance.contract.Io.awaitReady;
import static io.ringway.conformance.contract.Io.nonBlocking;
import static io.ringway.conformance.contract.Io.readFully;
import static io.ringway.conformance.contract.Io.receive;
import static io.ringway.conformance.contract.Io.send;
import static java.nio.channels.SelectionKey.OP_ACCEPT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Background;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.nio.channels.Channels;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.IllegalBlockingModeException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The java.net views of TCP channels. */
class AdaptorContract extends Contract {
  private static final int LONG_TIMEOUT_MILLIS = 600_000;

  @Test
  void anAdaptorIsCachedAndBelongsToItsChannel() throws Exception {
    SocketChannel channel = pair().near();
    ServerSocketChannel listener = listener();
    assertThat(channel.socket()).isSameAs(channel.socket());
    assertThat(channel.socket().getChannel()).isSameAs(channel);
    assertThat(listener.socket()).isSameAs(listener.socket());
    assertThat(listener.socket().getChannel()).isSameAs(listener);
  }

  @Test
  void closingAnAdaptorOrItsStreamsClosesTheChannel() throws Exception {
    Pair bySocket = pair();
    Pair byInput = pair();
    Pair byOutput = pair();
    ServerSocketChannel listener = listener();

    bySocket.near().socket().close();
    byInput.near().socket().getInputStream().close();
    byOutput.near().socket().getOutputStream().close();
    listener.socket().close();

    for (Pair pair : List.of(bySocket, byInput, byOutput)) {
      assertThat(pair.near().isOpen()).isFalse();
      assertEndOfStream(pair.far());
    }
    assertThat(listener.isOpen()).isFalse();
  }

  @Test
  void adaptorsConnectAcceptAndShareTheStreamWithTheirChannels() throws Exception {
    ServerSocket server = own(ServerSocketChannel.open()).socket();
    server.bind(ANY_PORT);
    Socket client = own(SocketChannel.open()).socket();
    client.connect(server.getLocalSocketAddress(), LONG_TIMEOUT_MILLIS);
    Socket accepted = own(server.accept());
    proven(new Pair(client.getChannel(), accepted.getChannel()));

    client.getOutputStream().write(0xFF);
    client.getOutputStream().write("-ab-".getBytes(UTF_8), 1, 2);
    send(client.getChannel(), "cd");
    client.shutdownOutput();

    InputStream input = accepted.getInputStream();
    Await.until("all has arrived", () -> input.available() == 5);
    assertThat(input.read(new byte[0])).isZero();
    assertThat(input.read()).isEqualTo(0xFF);
    assertThat(receive(accepted.getChannel(), 1)).isEqualTo("a");
    assertThat(input.available()).isEqualTo(3);
    assertThat(input.readAllBytes()).asString(UTF_8).isEqualTo("bcd");
    assertThat(input.read()).isEqualTo(-1);
  }

  @Test
  void streamsRefuseANonBlockingChannel() throws Exception {
    Socket socket = nonBlocking(pair().near()).socket();
    assertThatThrownBy(() -> socket.getInputStream().read())
        .isInstanceOf(IllegalBlockingModeException.class);
    assertThatThrownBy(() -> socket.getOutputStream().write(1))
        .isInstanceOf(IllegalBlockingModeException.class);
  }

  @Test
  void acceptRefusesANonBlockingListenerOnlyWhenNothingWaits() throws Exception {
    ServerSocketChannel listener = nonBlocking(listener());
    assertThatThrownBy(listener.socket()::accept).isInstanceOf(IllegalBlockingModeException.class);
    SocketChannel client = own(SocketChannel.open(listener.getLocalAddress()));
    awaitReady(listener, OP_ACCEPT);
    assertThat(own(listener.socket().accept()).getRemoteSocketAddress())
        .isEqualTo(client.getLocalAddress());
  }

  @Test
  void aReadTimesOutAndTheSocketStaysUsable() throws Exception {
    Pair pair = pair();
    Socket socket = pair.near().socket();
    socket.setSoTimeout(30);
    long start = System.nanoTime();
    assertThatThrownBy(() -> socket.getInputStream().read())
        .isInstanceOf(SocketTimeoutException.class);
    assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(29));

    // The timeout is the adaptor's alone.
    Background<String> read = Background.blockedIn(() -> receive(pair.near(), 1));
    Thread.sleep(60);
    send(pair.far(), "x");
    assertThat(read.result()).isEqualTo("x");
  }

  @Test
  void anAcceptTimesOutAndTheListenerStaysUsable() throws Exception {
    ServerSocket server = listener().socket();
    server.setSoTimeout(20);
    assertThatThrownBy(server::accept).isInstanceOf(SocketTimeoutException.class);
    server.setSoTimeout(LONG_TIMEOUT_MILLIS);
    Background<Socket> accept = Background.blockedIn(server::accept);
    own(SocketChannel.open(server.getLocalSocketAddress()));
    assertThat(own(accept.result()).isConnected()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, LONG_TIMEOUT_MILLIS})
  void anInterruptClosesASocketBlockedInRead(int timeoutMillis) throws Exception {
    Socket socket = pair().near().socket();
    socket.setSoTimeout(timeoutMillis);
    Background<Integer> read = Background.blockedIn(socket.getInputStream()::read);
    read.thread().interrupt();
    assertThatThrownBy(read::result).isInstanceOf(ClosedByInterruptException.class);
    assertThat(socket.isClosed()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, LONG_TIMEOUT_MILLIS})
  void aBlockedReadAndABlockedWriteDoNotHoldEachOtherUp(int timeoutMillis) throws Exception {
    Pair pair = pair();
    Socket socket = pair.near().socket();
    socket.setSoTimeout(timeoutMillis);
    byte[] huge = new byte[16 << 20];

    Background<Integer> read = Background.blockedIn(socket.getInputStream()::read);
    socket.getOutputStream().write('w');
    assertThat(receive(pair.far(), 1)).isEqualTo("w");
    Background<Boolean> write =
        Background.blockedIn(
            () -> {
              socket.getOutputStream().write(huge);
              return true;
            });
    send(pair.far(), "rs");
    assertThat(read.result()).isEqualTo('r');
    assertThat(socket.getInputStream().read()).isEqualTo('s');

    readFully(pair.far(), huge.length);
    assertThat(write.result()).isTrue();
  }

  @Test
  void anUnconnectedSocketHasUnsetValuesAndNoStreams() throws Exception {
    Socket socket = own(SocketChannel.open()).socket();
    assertThat(socket.getLocalPort()).isEqualTo(-1);
    assertThat(socket.getPort()).isZero();
    assertThat(socket.getInetAddress()).isNull();
    assertThat(socket.getLocalAddress().isAnyLocalAddress()).isTrue();
    assertThat(socket.getLocalSocketAddress()).isNull();
    assertThat(socket.isBound() || socket.isConnected()).isFalse();
    assertThatThrownBy(socket::getInputStream).isInstanceOf(SocketException.class);
    assertThatThrownBy(socket::shutdownOutput).isInstanceOf(SocketException.class);
    assertThat(own(ServerSocketChannel.open()).socket().getLocalPort()).isEqualTo(-1);
  }

  @Test
  void aClosedSocketRemembersItsPeerAndRefusesTheRest() throws Exception {
    Pair pair = pair();
    Socket socket = pair.near().socket();
    socket.close();
    assertThat(socket.getRemoteSocketAddress()).isEqualTo(pair.far().getLocalAddress());
    assertThat(socket.getLocalPort()).isEqualTo(pair.far().socket().getPort());
    assertThat(socket.isBound()).isTrue();
    assertThatThrownBy(socket::getOutputStream).isInstanceOf(SocketException.class);
    assertThatThrownBy(socket::getTcpNoDelay).isInstanceOf(SocketException.class);
    assertThatThrownBy(() -> socket.setSoTimeout(1)).isInstanceOf(SocketException.class);
  }

  @Test
  void errorsAreTranslated() throws Exception {
    assertThatThrownBy(() -> own(SocketChannel.open()).socket().connect(UNRESOLVED))
        .isInstanceOf(UnknownHostException.class);
    assertThatThrownBy(() -> own(SocketChannel.open()).socket().connect(refusingAddress()))
        .isInstanceOf(ConnectException.class);
    assertThatThrownBy(() -> own(ServerSocketChannel.open()).socket().bind(UNRESOLVED))
        .isInstanceOf(SocketException.class);
    assertThatThrownBy(() -> listener().socket().bind(ANY_PORT))
        .isInstanceOf(SocketException.class);
  }

  @Test
  void theStreamsOfTheChannelsClassWorkToo() throws Exception {
    Pair pair = pair();
    Background<Integer> read = Background.blockedIn(Channels.newInputStream(pair.near())::read);
    Channels.newOutputStream(pair.far()).write('x');
    assertThat(read.result()).isEqualTo('x');
  }
}
