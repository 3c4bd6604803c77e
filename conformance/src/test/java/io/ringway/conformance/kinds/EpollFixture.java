package io.ringway.conformance.kinds;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;

/** Adds event loops of one thread each, so that a test says which channels share one. */
abstract class EpollFixture extends Fixture {
  final EventLoop newLoop() {
    EventLoopGroup group = EpollEnd.newLoops(1);
    own(() -> group.shutdownGracefully(0, 0, SECONDS).sync());
    return group.next();
  }

  final Pair<EpollEnd> pairOn(EventLoop near, EventLoop far) throws Exception {
    return untouchedPair(EpollEnd.listen(far), address -> EpollEnd.connect(near, address)).proven();
  }

  static void assertNothingIsDelivered(EpollEnd end) throws InterruptedException {
    Thread.sleep(QUIET_MILLIS);
    assertThat(end.delivered()).as("bytes delivered").isZero();
  }
}
