package io.ringway.conformance.kinds;

import static io.ringway.conformance.kinds.Endpoint.resultOf;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.ServerChannel;
import io.netty.channel.epoll.AbstractEpollStreamChannel;
import io.netty.channel.epoll.EpollDomainSocketChannel;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.channel.socket.ChannelInputShutdownReadComplete;
import io.netty.channel.unix.DomainSocketAddress;
import io.netty.util.ReferenceCountUtil;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.ringway.conformance.harness.Await;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** A channel of Netty's epoll transport that allows half-closure, and keeps all that it reads. */
public final class EpollEnd extends ChannelInboundHandlerAdapter implements Endpoint {
  private final ByteBuf inbox = Unpooled.buffer();
  private final CompletableFuture<Void> active = new CompletableFuture<>();
  private volatile AbstractEpollStreamChannel channel;
  private volatile Thread lastReader;
  private boolean ended;
  private Throwable failure;

  static EventLoopGroup newLoops(int count) {
    return new MultiThreadIoEventLoopGroup(
        count, new DefaultThreadFactory("epoll", true), EpollIoHandler.newFactory());
  }

  static Listener<EpollEnd> listen(EventLoopGroup loops) throws Exception {
    return listen(loops, Listener.ANY_PORT);
  }

  static Listener<EpollEnd> listen(EventLoopGroup loops, SocketAddress address) throws Exception {
    return listen(loops, EpollServerSocketChannel.class, address);
  }

  static Listener<EpollEnd> listen(
      EventLoopGroup loops, Class<? extends ServerChannel> type, SocketAddress address)
      throws Exception {
    BlockingQueue<EpollEnd> accepted = new LinkedBlockingQueue<>();
    ChannelInitializer<Channel> initializer =
        new ChannelInitializer<>() {
          @Override
          protected void initChannel(Channel child) {
            EpollEnd end = new EpollEnd();
            child.pipeline().addLast(end);
            accepted.add(end);
          }
        };
    Channel server =
        new ServerBootstrap()
            .group(loops)
            .channel(type)
            .childHandler(initializer)
            .bind(address)
            .sync()
            .channel();
    return new Listener<>(
        server.localAddress(),
        () -> accepted.take().onceActive(),
        () -> server.close().syncUninterruptibly());
  }

  static EpollEnd connect(EventLoopGroup loops, SocketAddress address) throws Exception {
    return connect(new Bootstrap().group(loops), address);
  }

  static EpollEnd connect(Bootstrap client, SocketAddress address) throws Exception {
    EpollEnd end = new EpollEnd();
    Class<? extends Channel> type =
        address instanceof DomainSocketAddress
            ? EpollDomainSocketChannel.class
            : EpollSocketChannel.class;
    resultOf(client.channel(type).handler(end).connect(address));
    return end.onceActive();
  }

  private EpollEnd onceActive() throws Exception {
    resultOf(active);
    return this;
  }

  public AbstractEpollStreamChannel channel() {
    return channel;
  }

  Thread lastReader() {
    return lastReader;
  }

  /** The bytes that Netty has delivered and {@link #read} has not yet taken. */
  public synchronized int delivered() {
    return inbox.readableBytes();
  }

  /** Whether Netty has reported the end of the input, or a failure. */
  public synchronized boolean hasEnded() {
    return ended;
  }

  /** Waits for a condition that only bytes or the end of the input can bring about. */
  public synchronized void await(BooleanSupplier condition) throws InterruptedException {
    long deadline = System.nanoTime() + Await.PATIENCE.toNanos();
    while (!condition.getAsBoolean()) {
      long left = deadline - System.nanoTime();
      if (left <= 0) {
        throw new AssertionError("Netty delivers nothing more on " + channel);
      }
      TimeUnit.NANOSECONDS.timedWait(this, left);
    }
  }

  /** Takes effect before it returns, which it does only on the channel's loop. */
  public void autoRead(boolean on) throws Exception {
    resultOf(channel.eventLoop().submit(() -> channel.config().setAutoRead(on)));
  }

  @Override
  public void channelActive(ChannelHandlerContext context) {
    channel = (AbstractEpollStreamChannel) context.channel();
    channel.config().setOption(ChannelOption.ALLOW_HALF_CLOSURE, true);
    active.complete(null);
  }

  @Override
  public synchronized void channelRead(ChannelHandlerContext context, Object message) {
    lastReader = Thread.currentThread();
    inbox.discardSomeReadBytes().writeBytes((ByteBuf) message);
    ReferenceCountUtil.release(message);
    notifyAll();
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext context, Object event) {
    if (event instanceof ChannelInputShutdownEvent
        || event instanceof ChannelInputShutdownReadComplete) {
      end(null);
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    end(null);
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    end(cause);
  }

  private synchronized void end(Throwable cause) {
    if (!ended) {
      ended = true;
      failure = cause;
      notifyAll();
    }
  }

  @Override
  public SocketAddress local() {
    return channel.localAddress();
  }

  @Override
  public SocketAddress remote() {
    return channel.remoteAddress();
  }

  @Override
  public void write(byte[] bytes) throws Exception {
    resultOf(channel.writeAndFlush(Unpooled.wrappedBuffer(bytes)));
  }

  @Override
  public synchronized int read(ByteBuffer into) throws Exception {
    await(() -> inbox.isReadable() || ended);
    if (inbox.isReadable()) {
      int count = Math.min(into.remaining(), inbox.readableBytes());
      into.put(inbox.readSlice(count).nioBuffer());
      return count;
    }
    if (failure != null) {
      throw failure instanceof Exception exception ? exception : new ExecutionException(failure);
    }
    return -1;
  }

  @Override
  public void shutdownOutput() throws Exception {
    resultOf(channel.shutdownOutput());
  }

  @Override
  public void close() {
    channel.close().syncUninterruptibly();
  }
}
