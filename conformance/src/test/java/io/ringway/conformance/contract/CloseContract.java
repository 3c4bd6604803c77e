package io.ringway.conformance.contract;

import static io.ringway.conformance.contract.Io.assertEndOfStream;
import static io.ringway.conformance.contract.Io.bytes;
import static io.ringway.conformance.contract.Io.drain;
import static io.ringway.conformance.contract.Io.nonBlocking;
import static io.ringway.conformance.contract.Io.receive;
import static io.ringway.conformance.contract.Io.send;
import static java.net.StandardSocketOptions.SO_LINGER;
import static java.net.StandardSocketOptions.TCP_NODELAY;
import static java.nio.channels.SelectionKey.OP_ACCEPT;
import static java.nio.channels.SelectionKey.OP_READ;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Background;
import io.ringway.conformance.harness.Effort;
import java.io.IOException;
import java.net.SocketAddress;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousCloseException;
import java.nio.channels.Channel;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Closing and interrupting one's own end. */
class CloseContract extends Contract {
  @Test
  void aShutdownSucceedsThoughTheThreadThatItFreesClosesTheChannel() throws Exception {
    for (int i = 0; i < Effort.times(20, 100); i++) {
      try (Pair pair = pair()) {
        SocketChannel near = pair.near();
        boolean output = i % 2 == 0;
        Background<Integer> freed =
            Background.blockedIn(
                () -> {
                  try (near) {
                    return output
                        ? near.write(ByteBuffer.allocate(16 << 20))
                        : near.read(ByteBuffer.allocate(1));
                  }
                });
        assertThat(output ? near.shutdownOutput() : near.shutdownInput()).isSameAs(near);
        assertThat(freed.result()).isLessThan(16 << 20);
      }
    }
  }

  enum Mode {
    BLOCKING,
    NON_BLOCKING,
    REGISTERED
  }

  @Test
  void closingARegisteredChannelGivesEofWithNoFurtherSelect() throws Exception {
    Pair pair = pair();
    Selector selector = selector();
    nonBlocking(pair.near()).register(selector, OP_READ);
    selector.selectNow();
    pair.near().close();
    assertEndOfStream(pair.far());
  }

  @Test
  void closingARegisteredChannelWithUnreadDataStillGivesEof() throws Exception {
    Pair pair = pair();
    Selector selector = selector();
    nonBlocking(pair.near()).register(selector, OP_READ);
    send(pair.far(), "unread");
    selector.select();

    pair.near().close();
    send(pair.far(), "taken until the next select");
    selector.selectNow();

    assertEndOfStream(pair.far());
    Await.until("a write fails", () -> catchThrowable(() -> send(pair.far(), "x")) != null);
  }

  @ParameterizedTest
  @EnumSource
  void lingerZeroResetsThePeer(Mode mode) throws Exception {
    Pair pair = pair();
    closeWithLinger(pair.near(), mode, 0);
    assertThatThrownBy(() -> pair.far().read(ByteBuffer.allocate(1)))
        .isInstanceOf(SocketException.class)
        .hasMessage("Connection reset");
  }

  @ParameterizedTest
  @EnumSource
  void anyOtherLingerGivesThePeerEof(Mode mode) throws Exception {
    for (int seconds : new int[] {-1, 1, 60}) {
      Pair pair = pair();
      closeWithLinger(pair.near(), mode, seconds);
      assertEndOfStream(pair.far());
    }
  }

  @Test
  void lingerZeroSetOnTheAdaptorResetsToo() throws Exception {
    Pair pair = pair();
    pair.near().socket().setSoLinger(true, 0);
    pair.near().socket().close();
    assertThatThrownBy(() -> receive(pair.far(), 1)).hasMessage("Connection reset");
  }

  @Test
  void positiveLingerDoesNotWaitForThePeerToRead() throws Exception {
    Pair pair = pair();
    pair.near().setOption(SO_LINGER, 600);
    send(pair.near(), "x".repeat(10_000));
    Background.run(pair.near()::close).result();
    assertThat(drain(pair.far())).hasSize(10_000);
  }

  @Test
  void ioBegunAfterCloseThrowsExactlyClosedChannelException() throws Exception {
    SocketChannel channel = pair().near();
    channel.close();
    channel.close();
    ByteBuffer buffer = ByteBuffer.allocate(1);
    for (ThrowingCallable call :
        List.<ThrowingCallable>of(
            () -> channel.read(buffer),
            () -> channel.write(buffer),
            () -> channel.read(new ByteBuffer[] {buffer}),
            () -> channel.write(new ByteBuffer[] {buffer}),
            () -> channel.setOption(TCP_NODELAY, true),
            () -> channel.getOption(TCP_NODELAY),
            () -> channel.configureBlocking(false),
            channel::shutdownInput,
            channel::shutdownOutput,
            channel::getLocalAddress,
            channel::getRemoteAddress)) {
      assertThatThrownBy(call).isExactlyInstanceOf(ClosedChannelException.class);
    }
    assertThat(channel.isConnected()).isFalse();
  }

  @Test
  void closeFreesABlockedReaderAndThePeerSeesACleanEnd() throws Exception {
    for (Pair pair : List.of(pair(), untouchedPair())) {
      Background<String> read = Background.blockedIn(() -> receive(pair.near(), 1));
      pair.near().close();
      assertThatThrownBy(read::result).isExactlyInstanceOf(AsynchronousCloseException.class);
      assertEndOfStream(pair.far());
    }
  }

  @Test
  void closeFreesABlockedWriter() throws Exception {
    Pair pair = pair();
    Background<Void> write = blockedWriter(pair.near());
    pair.near().close();
    assertThatThrownBy(write::result).isInstanceOf(ClosedChannelException.class);
  }

  @Test
  void closeFreesABlockedAccept() throws Exception {
    ServerSocketChannel listener = listener();
    Background<SocketChannel> accept = Background.blockedIn(listener::accept);
    listener.close();
    assertThatThrownBy(accept::result).isExactlyInstanceOf(AsynchronousCloseException.class);
    assertThatThrownBy(listener::accept).isInstanceOf(ClosedChannelException.class);
  }

  @Test
  void interruptClosesTheChannelUnderABlockedCall() throws Exception {
    Pair reading = pair();
    Pair writing = pair();
    ServerSocketChannel listener = listener();
    for (Background<?> call :
        List.of(
            Background.blockedIn(() -> receive(reading.near(), 1)),
            blockedWriter(writing.near()),
            Background.blockedIn(listener::accept))) {
      call.thread().interrupt();
      assertThatThrownBy(call::result).isExactlyInstanceOf(ClosedByInterruptException.class);
    }
    assertThat(List.<Channel>of(reading.near(), writing.near(), listener))
        .noneMatch(Channel::isOpen);
    assertEndOfStream(reading.far());
  }

  @Test
  void anInterruptedThreadsBlockingReadClosesTheChannelEvenWithDataWaiting() throws Exception {
    Pair pair = pair();
    send(pair.far(), "x");
    Thread.currentThread().interrupt();
    Throwable thrown = catchThrowable(() -> pair.near().read(ByteBuffer.allocate(1)));
    assertThat(Thread.interrupted()).isTrue();
    assertThat(thrown).isExactlyInstanceOf(ClosedByInterruptException.class);
    assertThat(pair.near().isOpen()).isFalse();
  }

  @Test
  void anInterruptedThreadsNonBlockingIoIsUnaffected() throws Exception {
    for (Pair pair : List.of(pair(), untouchedPair())) {
      nonBlocking(pair.near());
      Thread.currentThread().interrupt();
      int read = pair.near().read(ByteBuffer.allocate(1));
      int written = pair.near().write(bytes("x"));
      assertThat(Thread.interrupted()).isTrue();
      assertThat(List.of(read, written)).containsExactly(0, 1);
      assertThat(receive(pair.far(), 1)).isEqualTo("x");
    }
  }

  @Test
  void aWriteRacingWithCloseNeverLandsInTheNextConnection() throws Exception {
    for (int round = 0; round < Effort.times(30, 1_000); round++) {
      Pair old = pair();
      SocketChannel closing = round % 2 == 0 ? old.near() : nonBlocking(old.near());
      Background<Void> writing =
          Background.run(
              () -> {
                while (true) {
                  closing.write(bytes("stale"));
                }
              });
      receive(old.far(), 1);
      closing.close();
      try (Pair next = pair()) {
        assertThatThrownBy(writing::result).isInstanceOf(ClosedChannelException.class);
        next.near().shutdownOutput();
        next.far().shutdownOutput();
        assertEndOfStream(next.near());
        assertEndOfStream(next.far());
      }
      old.close();
    }
  }

  @Test
  void aChildProcessKeepsNeitherAListenerNorAConnectionAlive() throws Exception {
    ServerSocketChannel listener = listener();
    SocketAddress address = listener.getLocalAddress();
    Pair pair = pair();
    Process child = new ProcessBuilder("cat").start();
    own(child::destroyForcibly);

    listener.close();
    pair.near().close();

    assertThat(own(ServerSocketChannel.open()).bind(address).getLocalAddress()).isEqualTo(address);
    assertEndOfStream(pair.far());
  }

  @Test
  void aRegisteredListenersPortIsFreeAfterTheNextSelect() throws Exception {
    Selector selector = selector();
    ServerSocketChannel listener = nonBlocking(listener());
    SocketAddress address = listener.getLocalAddress();
    listener.register(selector, OP_ACCEPT);
    selector.selectNow();
    listener.close();
    selector.selectNow();
    assertThat(own(ServerSocketChannel.open()).bind(address).getLocalAddress()).isEqualTo(address);
  }

  private void closeWithLinger(SocketChannel channel, Mode mode, int seconds) throws IOException {
    Selector selector = selector();
    channel.setOption(SO_LINGER, seconds).configureBlocking(mode == Mode.BLOCKING);
    if (mode == Mode.REGISTERED) {
      channel.register(selector, OP_READ);
      selector.selectNow();
    }
    channel.close();
    selector.selectNow();
  }

  private static Background<Void> blockedWriter(SocketChannel channel) throws Exception {
    ByteBuffer zeros = ByteBuffer.allocateDirect(1 << 16);
    return Background.blockedIn(
        () -> {
          while (true) {
            channel.write(zeros.clear());
          }
        });
  }
}
