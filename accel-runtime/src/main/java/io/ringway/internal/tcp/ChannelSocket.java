package io.ringway.internal.tcp;

import io.ringway.internal.jdk.JdkInternals;
import io.ringway.internal.spi.Buffers;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketOption;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousCloseException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.channels.SocketChannel;

/** The JDK's own channel under a stream. */
public record ChannelSocket(SocketChannel channel) implements KernelSocket {
  private static final int TIMED_READ_BYTES = 64 * 1024;

  @Override
  public int descriptor() {
    return JdkInternals.descriptorOf(channel);
  }

  @Override
  public boolean isOpen() {
    return channel.isOpen();
  }

  @Override
  public long read(ByteBuffer[] targets, int offset, int count) throws IOException {
    return count == 1 ? channel.read(targets[offset]) : channel.read(targets, offset, count);
  }

  @Override
  public long write(ByteBuffer[] sources, int offset, int count) throws IOException {
    return count == 1 ? channel.write(sources[offset]) : channel.write(sources, offset, count);
  }

  /** The JDK offers a timeout for arrays only. */
  @Override
  public long readWithin(ByteBuffer[] targets, int offset, int count, int millis)
      throws IOException {
    long room = Buffers.remaining(targets, offset, count);
    Socket socket = channel.socket();
    if (room == 0 || socket.isInputShutdown()) {
      return read(targets, offset, count);
    }
    ByteBuffer first = targets[offset];
    if (count == 1 && first.hasArray()) {
      int read =
          readWithin(first.array(), first.arrayOffset() + first.position(), (int) room, millis);
      first.position(first.position() + Math.max(read, 0));
      return read;
    }
    byte[] bytes = new byte[(int) Math.min(room, TIMED_READ_BYTES)];
    int read = readWithin(bytes, 0, bytes.length, millis);
    for (int i = offset, copied = 0; copied < read; i++) {
      int length = Math.min(read - copied, targets[i].remaining());
      targets[i].put(bytes, copied, length);
      copied += length;
    }
    return read;
  }

  private int readWithin(byte[] bytes, int offset, int length, int millis) throws IOException {
    Socket socket = channel.socket();
    try {
      socket.setSoTimeout(millis);
      return socket.getInputStream().read(bytes, offset, length);
    } catch (IOException e) {
      // The JDK's adaptor has its own words for a channel that was closed or shut just now.
      if (!channel.isOpen() && !(e instanceof ClosedChannelException)) {
        throw new AsynchronousCloseException();
      }
      if (channel.isOpen() && socket.isInputShutdown()) {
        return -1;
      }
      throw e;
    }
  }

  @Override
  public long sendFile(FileChannel file, long position, long count) throws IOException {
    return file.transferTo(position, count, channel);
  }

  @Override
  public void sendUrgent(int data) throws IOException {
    channel.socket().sendUrgentData(data);
  }

  @Override
  public int available() throws IOException {
    Socket socket = channel.socket();
    return socket.isInputShutdown() ? 0 : socket.getInputStream().available();
  }

  @Override
  public void shutdownInput() throws IOException {
    channel.shutdownInput();
  }

  @Override
  public void shutdownOutput() throws IOException {
    channel.shutdownOutput();
  }

  @Override
  public <T> T getOption(SocketOption<T> option) throws IOException {
    return channel.getOption(option);
  }

  @Override
  public <T> void setOption(SocketOption<T> option, T value) throws IOException {
    channel.setOption(option, value);
  }

  @Override
  public Object optionLock() {
    return channel;
  }
}
