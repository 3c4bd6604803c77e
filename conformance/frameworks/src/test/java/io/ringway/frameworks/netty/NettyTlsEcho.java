package io.ringway.frameworks.netty;

import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;

/** Frames over TLS on Netty's NIO transport. */
final class NettyTlsEcho extends NettyEcho {
  NettyTlsEcho() {
    super(
        new MultiThreadIoEventLoopGroup(2, NioIoHandler.newFactory()),
        NioServerSocketChannel.class,
        NioSocketChannel.class);
  }

  @Override
  boolean tls() {
    return true;
  }
}
