package io.ringway.conformance.netty;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.testsuite.transport.TestsuitePermutation.BootstrapFactory;
import io.netty.testsuite.transport.socket.SocketTestPermutation;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.lang.reflect.Field;
import java.util.List;

/**
 * Moves Netty's TCP tests from NIO to epoll. Netty does so with a subclass of each test, but
 * publishes none of them, so this replaces the one object that all of them ask for a transport.
 */
public final class EpollTransport extends SocketTestPermutation implements Runnable {
  private final EventLoopGroup group =
      new MultiThreadIoEventLoopGroup(
          NUM_THREADS, new DefaultThreadFactory("epoll", true), EpollIoHandler.newFactory());

  @Override
  public List<BootstrapFactory<ServerBootstrap>> serverSocket() {
    return List.of(
        () -> new ServerBootstrap().group(group).channel(EpollServerSocketChannel.class));
  }

  @Override
  public List<BootstrapFactory<Bootstrap>> clientSocket() {
    return List.of(() -> new Bootstrap().group(group).channel(EpollSocketChannel.class));
  }

  /** The field is static and final, which only Unsafe gets past. */
  @Override
  public void run() {
    try {
      Field instance = SocketTestPermutation.class.getDeclaredField("INSTANCE");
      Class<?> type = Class.forName("sun.misc.Unsafe");
      Field singleton = type.getDeclaredField("theUnsafe");
      singleton.setAccessible(true);
      Object unsafe = singleton.get(null);
      Object base = type.getMethod("staticFieldBase", Field.class).invoke(unsafe, instance);
      Object offset = type.getMethod("staticFieldOffset", Field.class).invoke(unsafe, instance);
      type.getMethod("putObjectVolatile", Object.class, long.class, Object.class)
          .invoke(unsafe, base, offset, this);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Netty's tests choose their transport in another way", e);
    }
  }
}
