package io.ringway.conformance.contract;

import io.ringway.conformance.harness.Held;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.SocketImpl;
import java.net.SocketOption;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/**
 * Stands in for a connected channel of the far JVM, which carries out each call. It has the calls
 * that contracts make on a far end, and no selector takes it.
 */
final class FarChannel extends SocketChannel {
  final Held<SocketChannel> real;

  /** The kind and the free space of a buffer, so that the far JVM reads into its like. */
  private record Room(boolean direct, int size) implements Serializable {
    ByteBuffer allocate() {
      return direct ? ByteBuffer.allocateDirect(size) : ByteBuffer.allocate(size);
    }
  }

  /** What a read returned, and what it put into each buffer. */
  private record Arrival(long count, List<byte[]> pieces) implements Serializable {}

  FarChannel(Held<SocketChannel> real) {
    super(null);
    this.real = real;
  }

  @Override
  public int read(ByteBuffer target) throws IOException {
    return (int) read(List.of(target), false);
  }

  @Override
  public long read(ByteBuffer[] targets, int offset, int length) throws IOException {
    return read(Arrays.asList(targets).subList(offset, offset + length), true);
  }

  private long read(List<ByteBuffer> targets, boolean scattering) throws IOException {
    List<Room> rooms =
        targets.stream().map(target -> new Room(target.isDirect(), target.remaining())).toList();
    Arrival arrival =
        real.call(
            channel -> {
              ByteBuffer[] buffers = rooms.stream().map(Room::allocate).toArray(ByteBuffer[]::new);
              long count = scattering ? channel.read(buffers) : channel.read(buffers[0]);
              return new Arrival(
                  count, Arrays.stream(buffers).map(buffer -> copy(buffer.flip())).toList());
            });
    for (int i = 0; i < targets.size(); i++) {
      targets.get(i).put(arrival.pieces().get(i));
    }
    return arrival.count();
  }

  @Override
  public int write(ByteBuffer source) throws IOException {
    byte[] bytes = copy(source);
    int written = real.call(channel -> channel.write(ByteBuffer.wrap(bytes)));
    source.position(source.position() + written);
    return written;
  }

  @Override
  public SocketChannel shutdownInput() throws IOException {
    real.call(channel -> channel.shutdownInput() == channel);
    return this;
  }

  @Override
  public SocketChannel shutdownOutput() throws IOException {
    real.call(channel -> channel.shutdownOutput() == channel);
    return this;
  }

  @Override
  public <T> SocketChannel setOption(SocketOption<T> option, T value) throws IOException {
    if (!option.equals(StandardSocketOptions.SO_LINGER)) {
      throw notCarried();
    }
    int seconds = (Integer) value;
    real.call(channel -> channel.setOption(StandardSocketOptions.SO_LINGER, seconds) == channel);
    return this;
  }

  @Override
  public SocketAddress getLocalAddress() throws IOException {
    return real.call(SocketChannel::getLocalAddress);
  }

  @Override
  public SocketAddress getRemoteAddress() throws IOException {
    return real.call(SocketChannel::getRemoteAddress);
  }

  @Override
  public Socket socket() {
    try {
      return new Adaptor();
    } catch (SocketException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  protected void implConfigureBlocking(boolean blocking) throws IOException {
    real.call(channel -> channel.configureBlocking(blocking) == channel);
  }

  @Override
  protected void implCloseSelectableChannel() throws IOException {
    real.close();
  }

  @Override
  public long write(ByteBuffer[] sources, int offset, int length) {
    throw notCarried();
  }

  @Override
  public <T> T getOption(SocketOption<T> option) {
    throw notCarried();
  }

  @Override
  public Set<SocketOption<?>> supportedOptions() {
    throw notCarried();
  }

  @Override
  public SocketChannel bind(SocketAddress address) {
    throw notCarried();
  }

  @Override
  public boolean connect(SocketAddress address) {
    throw notCarried();
  }

  @Override
  public boolean finishConnect() {
    throw notCarried();
  }

  @Override
  public boolean isConnected() {
    throw notCarried();
  }

  @Override
  public boolean isConnectionPending() {
    throw notCarried();
  }

  private static byte[] copy(ByteBuffer buffer) {
    byte[] bytes = new byte[buffer.remaining()];
    buffer.duplicate().get(bytes);
    return bytes;
  }

  private static AssertionError notCarried() {
    return new AssertionError("add this call to FarChannel, or list the test in OneJvm");
  }

  private final class Adaptor extends Socket {
    Adaptor() throws SocketException {
      super((SocketImpl) null);
    }

    @Override
    public void setOOBInline(boolean inline) {
      onSocket(
          socket -> {
            socket.setOOBInline(inline);
            return null;
          });
    }

    @Override
    public int getPort() {
      return onSocket(Socket::getPort);
    }

    private <R> R onSocket(Held.Call<Socket, R> call) {
      try {
        return real.call(channel -> call.on(channel.socket()));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
