package io.ringway.conformance.kinds;

import static io.ringway.conformance.kinds.Endpoint.resultOf;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Background;
import io.ringway.conformance.harness.Routes;
import java.io.EOFException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousChannelGroup;
import java.nio.channels.AsynchronousCloseException;
import java.nio.channels.AsynchronousServerSocketChannel;
import java.nio.channels.AsynchronousSocketChannel;
import java.nio.channels.CompletionHandler;
import java.nio.channels.ShutdownChannelGroupException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The threads and the life of a group of asynchronous channels. */
class AsyncGroupContract extends AsyncFixture {
  static Stream<Pool> ownPools() {
    return Stream.of(Pool.FIXED, Pool.CACHED);
  }

  @ParameterizedTest
  @EnumSource
  void carriesCheckedBytesBothWaysAtOnce(Pool pool) throws Exception {
    Pair<AsyncEnd> pair = pairIn(group(pool, 2));

    Background<Void> back = Background.run(() -> transfer(pair.far(), pair.near(), 2_000_001));
    transfer(pair.near(), pair.far(), 2_000_000);
    back.result();
  }

  @ParameterizedTest
  @EnumSource
  void everyHandlerRunsOnAThreadOfTheGroupWithItsAttachment(Pool pool) throws Exception {
    AsynchronousChannelGroup group = group(pool, 2);
    var server = own(AsynchronousServerSocketChannel.open(group)).bind(Listener.ANY_PORT);
    var client = own(AsynchronousSocketChannel.open(group));
    Completion<AsynchronousSocketChannel> accept = new Completion<>();
    Completion<Void> connect = new Completion<>();
    Completion<Integer> pendingRead = new Completion<>();
    Completion<Integer> write = new Completion<>();
    Completion<Integer> readyRead = new Completion<>();

    server.accept(accept, accept);
    client.connect(server.getLocalAddress(), connect, connect);
    resultOf(connect);
    AsynchronousSocketChannel accepted = own(resultOf(accept));
    new Pair<>(new AsyncEnd(client), new AsyncEnd(accepted)).proven();
    accepted.read(ByteBuffer.allocate(1), pendingRead, pendingRead);
    client.write(ByteBuffer.allocate(2), write, write);
    resultOf(pendingRead);
    accepted.read(ByteBuffer.allocate(1), readyRead, readyRead);

    for (Completion<?> handler : List.of(accept, connect, pendingRead, write, readyRead)) {
      resultOf(handler);
      assertThat(handler.attachment()).isSameAs(handler);
      if (pool == Pool.DEFAULT) {
        assertThat(handler.thread()).isNotSameAs(Thread.currentThread()).matches(Thread::isDaemon);
        assertThat(handler.thread().getName()).doesNotContain("ringway");
      } else {
        assertThat(poolThreads).contains(handler.thread());
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void oneThreadServesBothEndsOfManyRallies(Pool pool) throws Exception {
    AsynchronousChannelGroup group = group(pool, 1);
    List<Pair<AsyncEnd>> pairs = List.of(pairIn(group), pairIn(group), pairIn(group));
    List<Future<Void>> ends = new ArrayList<>();

    Routes.assertReceivesByRing(
        pairs.size() * 1_000L,
        () -> {
          for (Pair<AsyncEnd> pair : pairs) {
            pair.near().send("o");
            ends.add(returnBytes(pair.far(), 500));
            ends.add(returnBytes(pair.near(), 500));
          }
          for (Future<Void> end : ends) {
            resultOf(end);
          }
        });

    for (Pair<AsyncEnd> pair : pairs) {
      assertThat(pair.far().receive(1)).isEqualTo("o");
    }
  }

  @ParameterizedTest
  @EnumSource
  void operationsThatCompleteAtOnceDoNotOverflowTheStack(Pool pool) throws Exception {
    Pair<AsyncEnd> pair = pairIn(group(pool, 1));
    byte[] bytes = Endpoint.randomBytes(5_000);
    pair.far().write(bytes);

    resultOf(returnBytes(pair.near(), bytes.length));

    assertArrives(bytes, pair.far());
  }

  @ParameterizedTest
  @EnumSource
  void aHandlerThatBlocksHoldsUpNoOtherChannel(Pool pool) throws Exception {
    AsynchronousChannelGroup group = group(pool, 2);
    Pair<AsyncEnd> held = pairIn(group);
    Pair<AsyncEnd> other = pairIn(group);
    CompletableFuture<Void> entered = new CompletableFuture<>();
    CompletableFuture<Void> release = new CompletableFuture<>();
    own(() -> release.complete(null));
    Future<Void> handler =
        startRead(held.near(), 1)
            .thenRun(
                () -> {
                  entered.complete(null);
                  release.join();
                });
    held.far().send("x");
    resultOf(entered);

    for (int i = 0; i < 20; i++) {
      Completion<Integer> read = startRead(other.near(), 1);
      other.far().send("y");
      assertThat(resultOf(read)).isOne();
    }
    assertThat(handler).isNotDone();
  }

  @ParameterizedTest
  @MethodSource("ownPools")
  void channelsOfTwoGroupsTalkAndOneGroupOutlivesTheOther(Pool pool) throws Exception {
    AsynchronousChannelGroup doomed = group(pool, 1);
    AsynchronousChannelGroup lasting = group(pool, 1);
    Pair<AsyncEnd> across =
        untouchedPair(AsyncEnd.listen(lasting), address -> AsyncEnd.connect(doomed, address))
            .proven();
    Pair<AsyncEnd> within = pairIn(lasting);
    Completion<Integer> read = startRead(across.far(), 1);

    doomed.shutdownNow();

    assertThat(resultOf(read)).isEqualTo(-1);
    transfer(within.near(), within.far(), 1_000_000);
  }

  @ParameterizedTest
  @MethodSource("ownPools")
  void shutdownLetsOpenChannelsWorkUntilTheLastIsClosed(Pool pool) throws Exception {
    AsynchronousChannelGroup group = group(pool, 2);
    Pair<AsyncEnd> pair = pairIn(group);
    Completion<Integer> read = startRead(pair.near(), 1);

    group.shutdown();

    assertThatThrownBy(() -> AsynchronousSocketChannel.open(group))
        .isInstanceOf(ShutdownChannelGroupException.class);
    pair.far().send("x");
    assertThat(resultOf(read)).isOne();
    assertThat(group.isTerminated()).isFalse();
    pair.close();
    assertTerminates(group);
  }

  @ParameterizedTest
  @MethodSource("ownPools")
  void shutdownNowClosesTheChannelsAndFailsWhatIsPending(Pool pool) throws Exception {
    AsynchronousChannelGroup group = group(pool, 2);
    Pair<AsyncEnd> pair =
        untouchedPair(AsyncEnd.listen(null), address -> AsyncEnd.connect(group, address)).proven();
    var server = AsynchronousServerSocketChannel.open(group).bind(Listener.ANY_PORT);
    Future<?> accept = server.accept();
    Completion<Integer> read = startRead(pair.near(), 1);

    group.shutdownNow();

    assertThatThrownBy(() -> resultOf(accept)).isInstanceOf(AsynchronousCloseException.class);
    assertThatThrownBy(() -> resultOf(read)).isInstanceOf(AsynchronousCloseException.class);
    assertThat(pair.near().channel().isOpen()).isFalse();
    assertThat(pair.far().isAtEnd()).isTrue();
    assertTerminates(group);
  }

  private void assertTerminates(AsynchronousChannelGroup group) throws Exception {
    assertThat(group.awaitTermination(Await.PATIENCE.toSeconds(), SECONDS)).isTrue();
    Await.until("the pool's threads end", () -> poolThreads.stream().noneMatch(Thread::isAlive));
  }

  /** Reads a byte and writes it back, so many times, from handler to handler. */
  private static Future<Void> returnBytes(AsyncEnd end, int count) {
    CompletableFuture<Void> done = new CompletableFuture<>();
    ByteBuffer buffer = ByteBuffer.allocate(1);
    new CompletionHandler<Integer, Integer>() {
      @Override
      public void completed(Integer moved, Integer step) {
        if (moved != 1) {
          failed(new EOFException("moved " + moved + " at step " + step), step);
        } else if (step == 2 * count) {
          done.complete(null);
        } else if (step % 2 == 0) {
          end.channel().read(buffer.clear(), step + 1, this);
        } else {
          end.channel().write(buffer.flip(), step + 1, this);
        }
      }

      @Override
      public void failed(Throwable failure, Integer step) {
        done.completeExceptionally(failure);
      }
    }.completed(1, 0);
    return done;
  }
}
