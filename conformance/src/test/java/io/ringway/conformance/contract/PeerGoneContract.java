package io.ringway.conformance.contract;

import static io.ringway.conformance.contract.Io.assertEndOfStream;
import static io.ringway.conformance.contract.Io.awaitReady;
import static io.ringway.conformance.contract.Io.receive;
import static io.ringway.conformance.contract.Io.reset;
import static io.ringway.conformance.contract.Io.send;
import static java.net.StandardSocketOptions.SO_LINGER;
import static java.nio.channels.SelectionKey.OP_READ;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Background;
import java.io.IOException;
import java.net.SocketAddress;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** After the peer has gone. Frameworks match the text of these exceptions as well as the type. */
class PeerGoneContract extends Contract {
  private Pair pair;
  private SocketChannel survivor;

  @BeforeEach
  void connect() throws Exception {
    pair = pair();
    survivor = pair.near();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aResetIsStickyAndComesAfterTheBytesAlreadyReceived(boolean blocking) throws Exception {
    survivor.configureBlocking(blocking);
    send(pair.far(), "last words");
    awaitReady(survivor, OP_READ);
    reset(pair);

    assertThat(receive(survivor, 10)).isEqualTo("last words");
    for (int i = 0; i < 3; i++) {
      assertReset(() -> receive(survivor, 1));
      assertReset(() -> survivor.read(new ByteBuffer[] {ByteBuffer.allocate(1)}));
      assertThat(survivor.socket().getInputStream().available()).isZero();
    }
    assertThat(survivor.isOpen()).isTrue();
  }

  @Test
  void closingWithUnreadDataIsAReset() throws Exception {
    send(survivor, "unread");
    awaitReady(pair.far(), OP_READ);
    send(pair.far(), "bye");
    awaitReady(survivor, OP_READ);
    pair.far().close();

    assertThat(receive(survivor, 3)).isEqualTo("bye");
    assertReset(() -> receive(survivor, 1));
    assertReset(() -> receive(survivor, 1));
  }

  @Test
  void aResetFreesABlockedReader() throws Exception {
    Background<String> read = Background.blockedIn(() -> receive(survivor, 1));
    pair.far().setOption(SO_LINGER, 0).close();
    assertReset(read::result);
  }

  @Test
  void aResetFreesABlockedWriter() throws Exception {
    ByteBuffer zeros = ByteBuffer.allocateDirect(1 << 16);
    Background<Void> write =
        Background.blockedIn(
            () -> {
              while (true) {
                survivor.write(zeros.clear());
              }
            });
    pair.far().close();
    assertThatThrownBy(write::result)
        .isInstanceOf(IOException.class)
        .hasMessageMatching("Connection reset by peer|Broken pipe");
  }

  @Test
  void theFirstWriteAfterAResetNamesItAndTheNextFindsABrokenPipe() throws Exception {
    reset(pair);
    assertWriteFails("Connection reset by peer");
    assertWriteFails("Broken pipe");
  }

  @Test
  void aWriteAfterAReadHasSeenTheResetFindsABrokenPipe() throws Exception {
    reset(pair);
    assertReset(() -> receive(survivor, 1));
    assertWriteFails("Broken pipe");
  }

  @Test
  void afterACleanCloseOneWriteSucceedsAndALaterOneFindsABrokenPipe() throws Exception {
    pair.far().close();
    assertEndOfStream(survivor);
    send(survivor, "x");

    Await.until("a write fails", () -> catchThrowable(() -> send(survivor, "x")) != null);
    assertWriteFails("Broken pipe");
    assertEndOfStream(survivor);
  }

  @Test
  void aPeerThatHasShutDownBothDirectionsIsAsGoodAsClosed() throws Exception {
    pair.far().shutdownInput().shutdownOutput();
    assertEndOfStream(survivor);
    send(survivor, "x");

    Await.until("a write fails", () -> catchThrowable(() -> send(survivor, "x")) != null);
    assertWriteFails("Broken pipe");
  }

  @Test
  void shutdownSucceedsOnAConnectionThatWasReset() throws Exception {
    reset(pair);
    survivor.shutdownInput().shutdownOutput();
    assertThat(survivor.socket().isInputShutdown()).isTrue();
    assertThat(survivor.socket().isOutputShutdown()).isTrue();
  }

  @Test
  void addressesOutliveThePeer() throws Exception {
    SocketAddress remote = pair.far().getLocalAddress();
    reset(pair);
    assertThat(survivor.getRemoteAddress()).isEqualTo(remote);
    assertThat(survivor.isConnected()).isTrue();
  }

  private static void assertReset(ThrowingCallable read) {
    assertThatThrownBy(read)
        .isExactlyInstanceOf(SocketException.class)
        .hasMessage("Connection reset");
  }

  private void assertWriteFails(String message) {
    assertThatThrownBy(() -> send(survivor, "x"))
        .isExactlyInstanceOf(IOException.class)
        .hasMessage(message);
  }
}
