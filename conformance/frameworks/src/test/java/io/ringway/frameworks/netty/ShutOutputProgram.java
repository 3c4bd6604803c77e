package io.ringway.frameworks.netty;

import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.DefaultSelectStrategyFactory;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.SelectStrategy;
import io.netty.channel.SelectStrategyFactory;
import io.netty.channel.epoll.EpollEventLoopGroup;
import io.netty.channel.epoll.EpollSocketChannel;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.atomic.AtomicLong;

/** Shuts a channel's output while a write waits, and then counts the turns of its idle loop. */
final class ShutOutputProgram {
  private static final AtomicLong TURNS = new AtomicLong();

  private ShutOutputProgram() {}

  @SuppressWarnings("deprecation") // It runs on Netty 4.1.
  public static void main(String[] arguments) throws Exception {
    SelectStrategy usual = DefaultSelectStrategyFactory.INSTANCE.newSelectStrategy();
    SelectStrategyFactory counting =
        () ->
            (selectNow, hasTasks) -> {
              TURNS.incrementAndGet();
              return usual.calculateStrategy(selectNow, hasTasks);
            };
    EventLoopGroup loop = new EpollEventLoopGroup(1, counting);
    try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      Bootstrap client = new Bootstrap().group(loop).channel(EpollSocketChannel.class);
      Channel channel =
          client
              .handler(new ChannelInboundHandlerAdapter())
              .connect(listener.getLocalSocketAddress())
              .sync()
              .channel();
      try (Socket peer = listener.accept()) {
        var commands = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line = commands.readLine(); line != null; line = commands.readLine()) {
          System.out.println(
              line.equals("greet") ? greet(channel, peer) : turnsAfterShutdown(channel));
        }
      }
    }
    System.exit(0);
  }

  private static long greet(Channel channel, Socket peer) throws Exception {
    channel.writeAndFlush(Unpooled.wrappedBuffer(new byte[] {1})).sync();
    return peer.getInputStream().read();
  }

  private static long turnsAfterShutdown(Channel channel) throws Exception {
    channel.writeAndFlush(Unpooled.wrappedBuffer(new byte[32 << 20])).await(100);
    ((EpollSocketChannel) channel).shutdownOutput().sync();
    long before = TURNS.get();
    Thread.sleep(300);
    return TURNS.get() - before;
  }
}
