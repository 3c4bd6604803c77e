package io.ringway.conformance.kinds;

import io.netty.channel.EventLoopGroup;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketAddress;
import java.nio.channels.SocketChannel;

/** The ways in which a Java program can hold a TCP socket. */
public enum Kind {
  CHANNEL,
  SOCKET,
  ASYNC,
  EPOLL;

  public Listener<?> listen() throws Exception {
    return listen(Listener.ANY_PORT);
  }

  public Listener<?> listen(SocketAddress address) throws Exception {
    return switch (this) {
      case CHANNEL -> ChannelEnd.listen(address);
      case SOCKET -> SocketEnd.listen(new ServerSocket(), address);
      case ASYNC -> AsyncEnd.listen(null, address);
      case EPOLL -> EpollEnd.listen(SharedLoops.GROUP, address);
    };
  }

  public Endpoint connect(SocketAddress address) throws Exception {
    return switch (this) {
      case CHANNEL -> new ChannelEnd(SocketChannel.open(address));
      case SOCKET -> SocketEnd.connect(new Socket(), address);
      case ASYNC -> AsyncEnd.connect(null, address);
      case EPOLL -> EpollEnd.connect(SharedLoops.GROUP, address);
    };
  }

  /** In a class of its own, so that the other kinds load nothing of Netty. */
  private static final class SharedLoops {
    static final EventLoopGroup GROUP = EpollEnd.newLoops(2);
  }
}
