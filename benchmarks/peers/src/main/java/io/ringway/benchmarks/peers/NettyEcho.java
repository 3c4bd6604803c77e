package io.ringway.benchmarks.peers;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.ServerChannel;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.ringway.benchmarks.workload.Client;
import io.ringway.benchmarks.workload.Gate;
import io.ringway.benchmarks.workload.Load;
import io.ringway.benchmarks.workload.Result;
import io.ringway.benchmarks.workload.Shape;
import io.ringway.benchmarks.workload.Workload;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.HdrHistogram.Histogram;

/**
 * Round trips between two Netty event loops: the client's handler sends the next message itself.
 */
public abstract class NettyEcho implements Workload {
  private final IoHandlerFactory transport;
  private final Class<? extends ServerChannel> serverChannel;
  private final Class<? extends Channel> clientChannel;

  private NettyEcho(
      IoHandlerFactory transport,
      Class<? extends ServerChannel> serverChannel,
      Class<? extends Channel> clientChannel) {
    this.transport = transport;
    this.serverChannel = serverChannel;
    this.clientChannel = clientChannel;
  }

  /** On the JVM's selector provider. */
  public static final class Nio extends NettyEcho {
    public Nio() {
      super(NioIoHandler.newFactory(), NioServerSocketChannel.class, NioSocketChannel.class);
    }
  }

  /** On Netty's native transport. */
  public static final class Epoll extends NettyEcho {
    public Epoll() {
      super(EpollIoHandler.newFactory(), EpollServerSocketChannel.class, EpollSocketChannel.class);
    }
  }

  @Override
  public String serve(Shape shape, Path scratch, Gate gate) throws InterruptedException {
    Channel listener =
        new ServerBootstrap()
            .group(new MultiThreadIoEventLoopGroup(1, transport))
            .channel(serverChannel)
            .childHandler(new Echo())
            .bind(InetAddress.getLoopbackAddress(), 0)
            .sync()
            .channel();
    return Integer.toString(((InetSocketAddress) listener.localAddress()).getPort());
  }

  @Override
  public Client connect(Shape shape, Path scratch, String port) throws InterruptedException {
    Channel channel =
        new Bootstrap()
            .group(new MultiThreadIoEventLoopGroup(1, transport))
            .channel(clientChannel)
            .handler(new ChannelInboundHandlerAdapter())
            .connect(InetAddress.getLoopbackAddress(), Integer.parseInt(port))
            .sync()
            .channel();
    return load -> {
      Pinger pinger = new Pinger(shape.size(), load);
      channel.pipeline().addLast(pinger);
      return pinger.result.get();
    };
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A void promise reports to exceptionCaught.
  private static void send(ChannelHandlerContext context, Object message) {
    context.writeAndFlush(message, context.voidPromise());
  }

  @ChannelHandler.Sharable
  private static final class Echo extends ChannelInboundHandlerAdapter {
    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
      send(context, message);
    }
  }

  /** Stays in the pipeline for one load. */
  private static final class Pinger extends ChannelInboundHandlerAdapter {
    final CompletableFuture<Result> result = new CompletableFuture<>();
    private final Histogram latency = Result.newHistogram();
    private final int size;
    private final Load load;
    private long start;
    private long sentAt;
    private int awaited;

    Pinger(int size, Load load) {
      this.size = size;
      this.load = load;
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
      start = System.nanoTime();
      ping(context, start);
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
      ByteBuf bytes = (ByteBuf) message;
      awaited -= bytes.readableBytes();
      bytes.release();
      if (awaited > 0) {
        return;
      }
      long now = System.nanoTime();
      latency.recordValue(now - sentAt);
      if (now - start < load.nanos()) {
        ping(context, now);
      } else {
        context.pipeline().remove(this);
        long count = latency.getTotalCount();
        result.complete(new Result(count, count, 2 * count * size, now - start, 0, latency));
      }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      result.completeExceptionally(cause);
    }

    private void ping(ChannelHandlerContext context, long now) {
      sentAt = now;
      awaited = size;
      send(context, context.alloc().directBuffer(size).writeZero(size));
    }
  }
}
