package io.ringway.conformance.kinds;

import static io.ringway.conformance.kinds.Endpoint.resultOf;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringway.conformance.harness.Routes;
import java.io.IOException;
import java.net.ConnectException;
import java.net.SocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousCloseException;
import java.nio.channels.AsynchronousSocketChannel;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.InterruptedByTimeoutException;
import java.nio.channels.ReadPendingException;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The operations of one asynchronous channel. */
class AsyncChannelContract extends AsyncFixture {
  private Pair<AsyncEnd> pair;
  private AsynchronousSocketChannel near;

  @BeforeEach
  void connect() throws Exception {
    pair = pairIn(null);
    near = pair.near().channel();
  }

  @Test
  void aFutureCompletesWhenBytesComeAndNotBefore() throws Exception {
    ByteBuffer buffer = ByteBuffer.allocateDirect(8);
    Future<Integer> read = near.read(buffer);
    assertStaysPending(read);
    assertThatThrownBy(() -> near.read(ByteBuffer.allocate(1)))
        .isInstanceOf(ReadPendingException.class);

    pair.far().send("abc");

    assertThat(resultOf(read)).isEqualTo(3);
    assertThat(US_ASCII.decode(buffer.flip()).toString()).isEqualTo("abc");
  }

  @Test
  void bytesThatOneReadLeavesCompleteTheNext() throws Exception {
    Completion<Integer> first = startRead(pair.near(), 2);

    pair.far().send("abcde");

    assertThat(resultOf(first)).isEqualTo(2);
    assertThat(pair.near().receive(3)).isEqualTo("cde");
  }

  @Test
  void emptyBuffersCompleteWithZero() throws Exception {
    assertThat(resultOf(near.read(ByteBuffer.allocate(0)))).isZero();
    assertThat(resultOf(near.write(ByteBuffer.allocate(0)))).isZero();
    pair.greet();
  }

  @Test
  void scatteringAndGatheringUseTheChosenBuffersInOrder() throws Exception {
    ByteBuffer[] into = {
      ByteBuffer.allocate(9),
      ByteBuffer.allocate(2),
      ByteBuffer.allocate(0),
      ByteBuffer.allocateDirect(9)
    };
    ByteBuffer direct = ByteBuffer.allocateDirect(2).put(US_ASCII.encode("de")).flip();
    ByteBuffer[] from = {
      US_ASCII.encode("no"), US_ASCII.encode("abc"), direct, US_ASCII.encode("no")
    };
    Completion<Long> read = new Completion<>();
    Completion<Long> write = new Completion<>();

    Routes.assertReceivesByRing(
        5,
        () -> {
          near.read(into, 1, 3, 0, SECONDS, null, read);
          pair.far().channel().write(from, 1, 2, 0, SECONDS, null, write);
          assertThat(resultOf(write)).isEqualTo(5);
          assertThat(resultOf(read)).isEqualTo(5);
        });

    assertThat(Stream.of(into).map(buffer -> US_ASCII.decode(buffer.flip()).toString()))
        .containsExactly("", "ab", "", "cde");
    assertThat(Stream.of(from).map(ByteBuffer::remaining)).containsExactly(2, 0, 0, 2);
  }

  @Test
  void aReadThatTimesOutEndsReadingButNotWriting() throws Exception {
    Completion<Integer> read = new Completion<>();
    long start = System.nanoTime();

    near.read(ByteBuffer.allocate(1), 20, MILLISECONDS, null, read);

    assertThatThrownBy(() -> resultOf(read)).isInstanceOf(InterruptedByTimeoutException.class);
    assertThat(System.nanoTime() - start).isGreaterThanOrEqualTo(MILLISECONDS.toNanos(20));
    assertOnlyReadingHasEnded();
  }

  @Test
  void aTimedReadCompletesWhenBytesCome() throws Exception {
    Completion<Integer> read = new Completion<>();
    near.read(ByteBuffer.allocate(4), 100, SECONDS, null, read);
    assertStaysPending(read);

    pair.far().send("ab");

    assertThat(resultOf(read)).isEqualTo(2);
    pair.greet();
  }

  @Test
  void aWriteThatTimesOutEndsWritingButNotReading() throws Exception {
    assertThatThrownBy(() -> resultOf(flood(pair.near(), 20)))
        .isInstanceOf(InterruptedByTimeoutException.class);

    assertThatThrownBy(() -> pair.near().send("x"))
        .isExactlyInstanceOf(IllegalStateException.class);
    transfer(pair.far(), pair.near(), 10);
  }

  @Test
  void aCancelledReadEndsReadingButNotWriting() throws Exception {
    Future<Integer> read = near.read(ByteBuffer.allocate(1));

    assertThat(read.cancel(false)).isTrue();

    assertThatThrownBy(read::get).isInstanceOf(CancellationException.class);
    assertOnlyReadingHasEnded();
  }

  @Test
  void aForcedCancellationClosesTheChannel() throws Exception {
    assertThat(near.read(ByteBuffer.allocate(1)).cancel(true)).isTrue();

    assertThat(near.isOpen()).isFalse();
    assertThat(pair.far().isAtEnd()).isTrue();
  }

  @Test
  void shutdownInputCompletesAPendingReadWithTheEnd() throws Exception {
    Completion<Integer> read = startRead(pair.near(), 1);
    assertStaysPending(read);

    near.shutdownInput();

    assertThat(resultOf(read)).isEqualTo(-1);
    assertThat(pair.near().isAtEnd()).isTrue();
    transfer(pair.near(), pair.far(), 10);
  }

  @Test
  void shutdownOutputEndsOneDirectionAfterItsBytes() throws Exception {
    pair.near().send("last");
    near.shutdownOutput();

    assertThatThrownBy(() -> pair.near().send("x"))
        .isExactlyInstanceOf(ClosedChannelException.class);
    assertThat(pair.far().receive(4)).isEqualTo("last");
    assertThat(pair.far().isAtEnd()).isTrue();
    transfer(pair.far(), pair.near(), 10);
  }

  @Test
  void shutdownOutputCompletesThePeersPendingRead() throws Exception {
    Completion<Integer> read = startRead(pair.far(), 1);
    assertStaysPending(read);

    near.shutdownOutput();

    assertThat(resultOf(read)).isEqualTo(-1);
  }

  @Test
  void shutdownOutputFailsAPendingWrite() throws Exception {
    Future<Void> flood = stalledFlood(pair.near());

    near.shutdownOutput();

    assertThatThrownBy(() -> resultOf(flood)).isInstanceOf(IOException.class);
  }

  @Test
  void closeFailsThePendingReadAndWrite() throws Exception {
    Completion<Integer> read = startRead(pair.near(), 1);
    Future<Void> flood = stalledFlood(pair.near());

    near.close();

    assertThatThrownBy(() -> resultOf(read)).isInstanceOf(AsynchronousCloseException.class);
    assertThatThrownBy(() -> resultOf(flood)).isInstanceOf(ClosedChannelException.class);
    assertThatThrownBy(pair.near()::isAtEnd).isExactlyInstanceOf(ClosedChannelException.class);
  }

  @Test
  void aStalledWriteGoesOnOnceThePeerReadsAndHoldsUpNoRead() throws Exception {
    Future<Void> flood = stalledFlood(pair.near());
    transfer(pair.far(), pair.near(), 10);

    assertArrives(FLOOD, pair.far());

    resultOf(flood);
    pair.greet();
  }

  @Test
  void aStalledWriteOutlastsTheEndOfTheInput() throws Exception {
    pair.far().shutdownOutput();
    assertThat(pair.near().isAtEnd()).isTrue();
    near.shutdownInput();
    Future<Void> flood = stalledFlood(pair.near());

    assertArrives(FLOOD, pair.far());

    resultOf(flood);
  }

  @Test
  void aPeersCloseWithUnreadBytesResetsAPendingRead() throws Exception {
    Completion<Integer> read = startRead(pair.near(), 1);
    pair.near().send("ab");
    pair.far().receive(1);

    pair.far().close();

    assertThatThrownBy(() -> resultOf(read))
        .isInstanceOf(IOException.class)
        .hasMessage("Connection reset");
  }

  @Test
  void aPeersCloseFailsAStalledWrite() throws Exception {
    Future<Void> flood = stalledFlood(pair.near());

    pair.far().close();

    assertThatThrownBy(() -> resultOf(flood))
        .isExactlyInstanceOf(IOException.class)
        .hasMessage("Connection reset by peer");
  }

  @Test
  void optionsCanBeSetOnALiveConnection() throws Exception {
    near.setOption(StandardSocketOptions.TCP_NODELAY, true);
    near.setOption(StandardSocketOptions.SO_KEEPALIVE, true);
    near.setOption(StandardSocketOptions.SO_SNDBUF, 40_000);

    assertThat(near.getOption(StandardSocketOptions.TCP_NODELAY)).isTrue();
    assertThat(near.getOption(StandardSocketOptions.SO_KEEPALIVE)).isTrue();
    assertThat(near.getOption(StandardSocketOptions.SO_SNDBUF)).isEqualTo(40_000);
    transfer(pair.near(), pair.far(), 500_000);
  }

  @Test
  void aRefusedConnectFailsAndClosesTheChannel() throws Exception {
    SocketAddress refusing =
        own(AsynchronousSocketChannel.open()).bind(Listener.ANY_PORT).getLocalAddress();
    AsynchronousSocketChannel channel = own(AsynchronousSocketChannel.open());

    assertThatThrownBy(() -> resultOf(channel.connect(refusing)))
        .isInstanceOf(ConnectException.class);
    assertThat(channel.isOpen()).isFalse();
  }

  private void assertOnlyReadingHasEnded() throws Exception {
    assertThatThrownBy(pair.near()::isAtEnd).isExactlyInstanceOf(IllegalStateException.class);
    transfer(pair.near(), pair.far(), 10);
  }
}
