package io.ringway.conformance.netty;

import io.netty.channel.Channel;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.ServerChannel;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.testsuite.transport.AbstractSingleThreadEventLoopTest;
import java.util.concurrent.Executor;

/** Netty's tests of an event loop, which it leaves to each transport to complete. */
class EventLoopOnEpoll extends AbstractSingleThreadEventLoopTest {
  @Override
  protected EventLoopGroup newEventLoopGroup() {
    return new MultiThreadIoEventLoopGroup(EpollIoHandler.newFactory());
  }

  @Override
  protected EventLoopGroup newAutoScalingEventLoopGroup() {
    return new MultiThreadIoEventLoopGroup(
        SCALING_MAX_THREADS,
        (Executor) null,
        AUTO_SCALING_CHOOSER_FACTORY,
        EpollIoHandler.newFactory());
  }

  @Override
  protected Channel newChannel() {
    return new EpollSocketChannel();
  }

  @Override
  protected Class<? extends ServerChannel> serverChannelClass() {
    return EpollServerSocketChannel.class;
  }
}
