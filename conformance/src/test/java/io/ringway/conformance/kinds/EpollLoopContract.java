package io.ringway.conformance.kinds;

import static io.ringway.conformance.kinds.Endpoint.resultOf;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.EventLoop;
import io.netty.channel.epoll.EpollDomainSocketChannel;
import io.netty.channel.epoll.EpollServerDomainSocketChannel;
import io.netty.channel.unix.DomainSocketAddress;
import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Routes;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What else an epoll event loop must go on doing while it has connections on rings. */
class EpollLoopContract extends EpollFixture {
  private static final long DELAY_MILLIS = 15;

  @Test
  void oneLoopServesBothEnds() throws Exception {
    EventLoop loop = newLoop();
    Pair<EpollEnd> pair = pairOn(loop, loop);

    transfer(pair.near(), pair.far(), 8_000_000);
  }

  @Test
  void aChannelMovesToAnotherLoopWithTheBytesThatCameMeanwhile() throws Exception {
    List<EventLoop> loops = List.of(newLoop(), newLoop());
    Pair<EpollEnd> pair = pairOn(loops.get(0), newLoop());

    for (EventLoop next : List.of(loops.get(1), loops.get(0))) {
      resultOf(pair.near().channel().deregister());
      pair.far().send("meanwhile");
      assertNothingIsDelivered(pair.near());
      resultOf(next.register(pair.near().channel()));

      assertThat(pair.near().receive(9)).isEqualTo("meanwhile");
      transfer(pair.far(), pair.near(), 500_000);
      transfer(pair.near(), pair.far(), 500_000);
      assertThat(next.inEventLoop(pair.near().lastReader())).isTrue();
    }
  }

  @Test
  void aMovedChannelOutlivesItsFirstLoop() throws Exception {
    EventLoop first = newLoop();
    EventLoop second = newLoop();
    Pair<EpollEnd> pair = pairOn(first, newLoop());
    resultOf(pair.near().channel().deregister());
    resultOf(second.register(pair.near().channel()));

    resultOf(first.shutdownGracefully(0, 0, SECONDS));

    transfer(pair.far(), pair.near(), 500_000);
  }

  @Test
  void shuttingALoopDownClosesItsChannels() throws Exception {
    EventLoop loop = newLoop();
    EventLoop far = newLoop();
    Listener<EpollEnd> listener = own(EpollEnd.listen(far));
    var pair =
        new Pair<>(EpollEnd.connect(loop, listener.address()), own(listener.accept())).proven();

    resultOf(loop.shutdownGracefully(0, 0, SECONDS));

    assertThat(pair.near().channel().isOpen()).isFalse();
    assertThat(pair.far().isAtEnd()).isTrue();
  }

  @Test
  void unixSocketsAndNewConnectionsAreServedBesideABusyOne(@TempDir Path folder) throws Exception {
    EventLoop loop = newLoop();
    AtomicLong returns = rally(pairOn(loop, loop));
    var path = new DomainSocketAddress(folder.resolve("s").toFile());

    Pair<EpollEnd> unix =
        untouchedPair(
            EpollEnd.listen(loop, EpollServerDomainSocketChannel.class, path),
            address -> EpollEnd.connect(loop, address));
    for (int i = 0; i < 20; i++) {
      unix.greet();
    }
    pairOn(loop, loop).greet();

    var client = (EpollDomainSocketChannel) unix.near().channel();
    assertThat(client.peerCredentials().pid()).isEqualTo(ProcessHandle.current().pid());
    assertGoesOn(returns);
  }

  @Test
  void timersAndTasksRunWhileAConnectionIsBusy() throws Exception {
    EventLoop loop = newLoop();
    AtomicLong returns = rally(pairOn(loop, loop));

    for (int i = 0; i < 3; i++) {
      assertTimerFires(loop);
      assertGoesOn(returns);
    }
  }

  @Test
  void timersRunWhileAConnectionIsIdleAndItsBytesCutAWaitForOneShort() throws Exception {
    EventLoop loop = newLoop();
    Pair<EpollEnd> pair = pairOn(loop, newLoop());
    Future<?> distant = loop.schedule(() -> {}, 1, TimeUnit.HOURS);

    for (int i = 0; i < 3; i++) {
      assertTimerFires(loop);
      Thread.sleep(DELAY_MILLIS);
      pair.greet();
    }

    assertThat(distant).isNotDone();
  }

  @Test
  void aLoopSleepsBesideBytesThatItIsNotToRead() throws Exception {
    EventLoop loop = newLoop();
    Pair<EpollEnd> pair = pairOn(loop, newLoop());
    pair.near().autoRead(false);
    pair.far().send("unwanted");
    long thread = resultOf(loop.submit(() -> Thread.currentThread().getId()));
    var threads = ManagementFactory.getThreadMXBean();

    Await.until(
        "the loop uses no processor for a while",
        () -> {
          long before = threads.getThreadCpuTime(thread);
          Thread.sleep(QUIET_MILLIS);
          return threads.getThreadCpuTime(thread) == before;
        });

    assertThat(pair.near().delivered()).isZero();
  }

  private static void assertTimerFires(EventLoop loop) throws Exception {
    long start = System.nanoTime();
    long fired = resultOf(loop.schedule(System::nanoTime, DELAY_MILLIS, MILLISECONDS));
    assertThat(fired - start).isGreaterThanOrEqualTo(MILLISECONDS.toNanos(DELAY_MILLIS));
  }

  private static void assertGoesOn(AtomicLong returns) throws Exception {
    long before = returns.get();
    Routes.assertReceivesByRing(
        50, () -> Await.until("the rally goes on", () -> returns.get() > before + 100));
  }

  /** Has both ends return a byte until they are closed, and counts the returns. */
  @SuppressWarnings("FutureReturnValueIgnored") // A void promise tells the pipeline instead.
  private static AtomicLong rally(Pair<EpollEnd> pair) throws Exception {
    AtomicLong returns = new AtomicLong();
    for (EpollEnd end : List.of(pair.near(), pair.far())) {
      ChannelHandler returner =
          new ChannelInboundHandlerAdapter() {
            @Override
            public void channelRead(ChannelHandlerContext context, Object message) {
              returns.incrementAndGet();
              context.writeAndFlush(message, context.voidPromise());
            }
          };
      resultOf(end.channel().eventLoop().submit(() -> end.channel().pipeline().addFirst(returner)));
    }
    pair.near().send("o");
    return returns;
  }
}
