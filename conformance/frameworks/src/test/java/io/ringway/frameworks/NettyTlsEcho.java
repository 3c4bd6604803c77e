package io.ringway.frameworks;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.codec.LengthFieldBasedFrameDecoder;
import io.netty.handler.codec.LengthFieldPrepender;
import io.netty.handler.codec.bytes.ByteArrayDecoder;
import io.netty.handler.codec.bytes.ByteArrayEncoder;
import io.netty.handler.ssl.SslHandler;
import java.net.InetSocketAddress;
import java.security.NoSuchAlgorithmException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.BiConsumer;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;

/** Length-prefixed frames over TLS, with the keys that the javax.net.ssl properties name. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write closes the channel.
final class NettyTlsEcho implements Echo {
  private final EventLoopGroup loops =
      new MultiThreadIoEventLoopGroup(2, NioIoHandler.newFactory());

  @Override
  public int serve(InetSocketAddress address) throws InterruptedException {
    Channel listener =
        new ServerBootstrap()
            .group(loops)
            .channel(NioServerSocketChannel.class)
            .childHandler(pipeline(false, NettyTlsEcho::send))
            .bind(address)
            .sync()
            .channel();
    return ((InetSocketAddress) listener.localAddress()).getPort();
  }

  @Override
  public Client connect(InetSocketAddress server) throws InterruptedException {
    BlockingQueue<byte[]> replies = new LinkedBlockingQueue<>();
    Channel channel =
        new Bootstrap()
            .group(loops)
            .channel(NioSocketChannel.class)
            .handler(pipeline(true, (from, frame) -> replies.add(frame)))
            .connect(server)
            .sync()
            .channel();
    // An empty reply fails the check at once, where no reply would only time out.
    channel.closeFuture().addListener(closed -> replies.add(new byte[0]));
    return request -> {
      send(channel, request);
      return replies.take();
    };
  }

  private static void send(Channel channel, byte[] frame) {
    channel.writeAndFlush(frame, channel.voidPromise());
  }

  private static ChannelInitializer<Channel> pipeline(
      boolean client, BiConsumer<Channel, byte[]> onFrame) {
    return new ChannelInitializer<>() {
      @Override
      protected void initChannel(Channel channel) throws NoSuchAlgorithmException {
        SSLEngine engine = SSLContext.getDefault().createSSLEngine();
        engine.setUseClientMode(client);
        SslHandler tls = new SslHandler(engine);
        tls.setHandshakeTimeoutMillis(0);
        channel
            .pipeline()
            .addLast(
                tls,
                new LengthFieldBasedFrameDecoder(Integer.MAX_VALUE, 0, 4, 0, 4),
                new LengthFieldPrepender(4),
                new ByteArrayDecoder(),
                new ByteArrayEncoder(),
                new SimpleChannelInboundHandler<byte[]>() {
                  @Override
                  protected void channelRead0(ChannelHandlerContext context, byte[] frame) {
                    onFrame.accept(context.channel(), frame);
                  }
                });
      }
    };
  }
}
