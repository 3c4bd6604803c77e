package io.ringway.frameworks.netty;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.ServerChannel;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.LengthFieldBasedFrameDecoder;
import io.netty.handler.codec.bytes.ByteArrayDecoder;
import io.netty.handler.codec.bytes.ByteArrayEncoder;
import io.netty.handler.ssl.SslHandler;
import io.ringway.frameworks.Echo;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.security.NoSuchAlgorithmException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;

/** Length-prefixed frames on any transport, using only what Netty 4.1 and 4.2 have in common. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write closes the channel.
abstract class NettyEcho implements Echo {
  private final EventLoopGroup loops;
  private final Class<? extends ServerChannel> serverType;
  private final Class<? extends Channel> clientType;

  NettyEcho(
      EventLoopGroup loops,
      Class<? extends ServerChannel> serverType,
      Class<? extends Channel> clientType) {
    this.loops = loops;
    this.serverType = serverType;
    this.clientType = clientType;
  }

  /** Whether to use TLS, with the keys that the javax.net.ssl properties name. */
  boolean tls() {
    return false;
  }

  /** What to write for the body of a frame. */
  Object body(byte[] frame) throws IOException {
    return frame;
  }

  @Override
  public int serve(InetSocketAddress address) throws InterruptedException {
    return ((InetSocketAddress) listen(serverType, address)).getPort();
  }

  @Override
  public Client connect(InetSocketAddress server) throws InterruptedException {
    return open(clientType, server);
  }

  final SocketAddress listen(Class<? extends ServerChannel> type, SocketAddress address)
      throws InterruptedException {
    return new ServerBootstrap()
        .group(loops)
        .channel(type)
        .childHandler(pipeline(false, this::send))
        .bind(address)
        .sync()
        .channel()
        .localAddress();
  }

  final Client open(Class<? extends Channel> type, SocketAddress server)
      throws InterruptedException {
    BlockingQueue<byte[]> replies = new LinkedBlockingQueue<>();
    Channel channel =
        new Bootstrap()
            .group(loops)
            .channel(type)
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

  private void send(Channel channel, byte[] frame) throws IOException {
    byte[] length = ByteBuffer.allocate(Integer.BYTES).putInt(frame.length).array();
    channel.write(length, channel.voidPromise());
    channel.writeAndFlush(body(frame), channel.voidPromise());
  }

  private interface Receiver {
    void receive(Channel from, byte[] frame) throws IOException;
  }

  private ChannelInitializer<Channel> pipeline(boolean client, Receiver receiver) {
    return new ChannelInitializer<>() {
      @Override
      protected void initChannel(Channel channel) throws NoSuchAlgorithmException {
        if (tls()) {
          channel.pipeline().addLast(sslHandler(client));
        }
        channel
            .pipeline()
            .addLast(
                new LengthFieldBasedFrameDecoder(Integer.MAX_VALUE, 0, 4, 0, 4),
                new ByteArrayDecoder(),
                new ByteArrayEncoder(),
                new SimpleChannelInboundHandler<byte[]>() {
                  @Override
                  protected void channelRead0(ChannelHandlerContext context, byte[] frame)
                      throws IOException {
                    receiver.receive(context.channel(), frame);
                  }

                  @Override
                  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
                    cause.printStackTrace();
                    context.close();
                  }
                });
      }
    };
  }

  private static SslHandler sslHandler(boolean client) throws NoSuchAlgorithmException {
    SSLEngine engine = SSLContext.getDefault().createSSLEngine();
    engine.setUseClientMode(client);
    SslHandler handler = new SslHandler(engine);
    handler.setHandshakeTimeoutMillis(0);
    return handler;
  }
}
