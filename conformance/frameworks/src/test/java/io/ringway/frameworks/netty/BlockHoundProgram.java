package io.ringway.frameworks.netty;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.DefaultEventLoop;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.DatagramPacket;
import io.netty.channel.socket.nio.NioDatagramChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.ringway.frameworks.Commands;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import reactor.blockhound.BlockHound;

/** Both ends of TCP and UDP echoes, on event loops that BlockHound watches from the start. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write leaves its echo unanswered.
final class BlockHoundProgram {
  private static final InetSocketAddress ANY_PORT =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

  private final Semaphore echoedBytes = new Semaphore(0);
  private final EventLoopGroup loops;
  private final Channel listener;
  private final Channel stream;
  private final Channel datagrams;

  private BlockHoundProgram(EventLoopGroup loops) throws InterruptedException {
    this.loops = loops;
    listener =
        new ServerBootstrap()
            .group(loops)
            .channel(NioServerSocketChannel.class)
            .childHandler(new Reflector())
            .bind(ANY_PORT)
            .sync()
            .channel();
    stream = connect(NioSocketChannel.class, listener);
    Bootstrap server = new Bootstrap().group(loops).channel(NioDatagramChannel.class);
    Channel bound = server.handler(new Reflector()).bind(ANY_PORT).sync().channel();
    datagrams = connect(NioDatagramChannel.class, bound);
  }

  public static void main(String[] arguments) {
    Commands.runAndExit(
        () -> {
          AtomicInteger flagged = new AtomicInteger();
          BlockHound.builder()
              .loadIntegrations()
              .blockingMethodCallback(
                  method -> {
                    flagged.incrementAndGet();
                    new Error(method.toString()).printStackTrace();
                  })
              .install();
          // The group opens the process's first selector, and so starts Ringway on an event loop.
          EventLoop first = new DefaultEventLoop();
          var program =
              new BlockHoundProgram(
                  first
                      .submit(() -> new MultiThreadIoEventLoopGroup(2, NioIoHandler.newFactory()))
                      .get());
          return command ->
              switch (command) {
                case "echo" -> program.echo();
                case "crowd" -> program.openAndCloseACrowd();
                case "block" -> first.submit(BlockHoundProgram::block).get();
                default -> flagged.get();
              };
        });
  }

  private static String block() throws InterruptedException {
    Thread.sleep(1);
    return "blocked";
  }

  /** Small messages make the loops spin, and a large one fills the ring. */
  private long echo() throws InterruptedException {
    long bytes = echo(stream, 2_000_000);
    for (int i = 0; i < 100; i++) {
      bytes += echo(stream, 64) + echo(datagrams, 64);
    }
    return bytes;
  }

  private int echo(Channel channel, int bytes) throws InterruptedException {
    channel.writeAndFlush(Unpooled.wrappedBuffer(new byte[bytes]));
    echoedBytes.acquire(bytes);
    return bytes;
  }

  /** More sockets than a new stats segment has pages for. */
  private int openAndCloseACrowd() throws InterruptedException {
    List<Channel> crowd = new ArrayList<>();
    for (int i = 0; i < 70; i++) {
      crowd.add(connect(NioSocketChannel.class, listener));
      echo(crowd.get(i), 1);
    }
    for (Channel channel : crowd) {
      channel.close().sync();
    }
    return crowd.size();
  }

  private Channel connect(Class<? extends Channel> type, Channel server)
      throws InterruptedException {
    return new Bootstrap()
        .group(loops)
        .channel(type)
        .handler(
            new SimpleChannelInboundHandler<Object>() {
              @Override
              protected void channelRead0(ChannelHandlerContext context, Object message) {
                ByteBuf bytes =
                    message instanceof DatagramPacket packet ? packet.content() : (ByteBuf) message;
                echoedBytes.release(bytes.readableBytes());
              }
            })
        .connect(server.localAddress())
        .sync()
        .channel();
  }

  @ChannelHandler.Sharable
  private static final class Reflector extends ChannelInboundHandlerAdapter {
    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
      context.writeAndFlush(
          message instanceof DatagramPacket packet
              ? new DatagramPacket(packet.content(), packet.sender())
              : message);
    }
  }
}
