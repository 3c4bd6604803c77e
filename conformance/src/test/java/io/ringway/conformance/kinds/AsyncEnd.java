package io.ringway.conformance.kinds;

import static io.ringway.conformance.kinds.Endpoint.resultOf;

import java.io.IOException;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousChannelGroup;
import java.nio.channels.AsynchronousServerSocketChannel;
import java.nio.channels.AsynchronousSocketChannel;

/** An asynchronous channel. A null group is the default one. */
public record AsyncEnd(AsynchronousSocketChannel channel) implements Endpoint {
  /** The JDK copies all that it is offered of a heap buffer, however little the socket takes. */
  private static final int WRITE_BYTES = 256 << 10;

  static Listener<AsyncEnd> listen(AsynchronousChannelGroup group) throws IOException {
    return listen(group, Listener.ANY_PORT);
  }

  static Listener<AsyncEnd> listen(AsynchronousChannelGroup group, SocketAddress address)
      throws IOException {
    var server = AsynchronousServerSocketChannel.open(group).bind(address);
    return new Listener<>(
        server.getLocalAddress(), () -> new AsyncEnd(resultOf(server.accept())), server);
  }

  static AsyncEnd connect(AsynchronousChannelGroup group, SocketAddress address) throws Exception {
    AsynchronousSocketChannel channel = AsynchronousSocketChannel.open(group);
    resultOf(channel.connect(address));
    return new AsyncEnd(channel);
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
  public void write(byte[] bytes) throws Exception {
    for (int done = 0; done < bytes.length; ) {
      int count = Math.min(WRITE_BYTES, bytes.length - done);
      done += resultOf(channel.write(ByteBuffer.wrap(bytes, done, count)));
    }
  }

  @Override
  public int read(ByteBuffer into) throws Exception {
    return resultOf(channel.read(into));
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
