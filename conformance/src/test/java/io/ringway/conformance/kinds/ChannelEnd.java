package io.ringway.conformance.kinds;

import java.io.IOException;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;

/** A blocking channel. */
record ChannelEnd(SocketChannel channel) implements Endpoint {
  static Listener<ChannelEnd> listen(SocketAddress address) throws IOException {
    ServerSocketChannel server = ServerSocketChannel.open().bind(address);
    return new Listener<>(server.getLocalAddress(), () -> new ChannelEnd(server.accept()), server);
  }

  @Override
  public SocketAddress local() throws IOException {
    return channel.getLocalAddress();
  }

  @Override
  public SocketAddress remote() throws IOException {
    return channel.getRemoteAddress();
  }

  @Override
  public void write(byte[] bytes) throws IOException {
    channel.write(ByteBuffer.wrap(bytes));
  }

  @Override
  public int read(ByteBuffer into) throws IOException {
    return channel.read(into);
  }

  @Override
  public void shutdownOutput() throws IOException {
    channel.shutdownOutput();
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
