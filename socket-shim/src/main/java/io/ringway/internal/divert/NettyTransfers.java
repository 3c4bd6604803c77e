package io.ringway.internal.divert;

import io.ringway.internal.descriptor.CarriedSocket;
import io.ringway.internal.jdk.AddressViews;
import io.ringway.internal.jdk.RawMemory;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.WritableByteChannel;
import java.util.Arrays;

/** Netty's reads and writes on a socket that has a link, with the results of the system calls. */
final class NettyTransfers {
  /** What a call that has thrown counts as. */
  static final int FAILED = -1;

  static final int ENOTCONN = -107;

  private static final int EBADF = -9;
  private static final int EAGAIN = -11;
  private static final int EPIPE = -32;
  private static final int ECONNRESET = -104;

  private static final int IOVEC_BYTES = 2 * Long.BYTES;

  /** Event loops are few, so each keeps its views, and no call allocates. */
  private static final ThreadLocal<ByteBuffer[]> VIEWS = new ThreadLocal<>();

  private NettyTransfers() {}

  /** From a system call's result to a channel's. */
  static long counted(long result) {
    return result == EAGAIN ? 0 : result > 0 ? result : FAILED;
  }

  static int read(CarriedSocket socket, long address, int length) {
    return read(socket, AddressViews.aim(views(1)[0], address, length));
  }

  static int read(CarriedSocket socket, ByteBuffer target) {
    try {
      return target.hasRemaining() ? codeOfRead(socket.read(target)) : 0;
    } catch (IOException e) {
      return errnoOfRead(e, socket);
    }
  }

  static int spliceIn(CarriedSocket socket, int pipe, long most) {
    try {
      return codeOfRead(socket.splice().toPipe(pipe, most));
    } catch (IOException e) {
      return errnoOfRead(e, socket);
    }
  }

  private static int codeOfRead(int read) {
    return read == 0 ? EAGAIN : Math.max(read, 0);
  }

  private static int errnoOfRead(IOException failure, CarriedSocket socket) {
    if (failure instanceof ClosedChannelException) {
      return EBADF;
    }
    return socket.takeResetNotice() ? ECONNRESET : 0;
  }

  static int write(CarriedSocket socket, long address, int length) {
    return write(socket, AddressViews.aim(views(1)[0], address, length));
  }

  /** Netty takes a write of nothing as it takes EAGAIN. */
  static int write(CarriedSocket socket, ByteBuffer source) {
    try {
      return socket.write(source);
    } catch (IOException e) {
      return errnoOfWrite(e);
    }
  }

  static long gather(CarriedSocket socket, long vector, int count) {
    ByteBuffer[] views = views(count);
    for (int i = 0; i < count; i++) {
      long entry = vector + (long) i * IOVEC_BYTES;
      int length = (int) RawMemory.getLongAcquire(entry + Long.BYTES);
      AddressViews.aim(views[i], RawMemory.getLongAcquire(entry), length);
    }
    return gather(socket, views, count);
  }

  /** It leaves the buffers' positions as they are. */
  static long gather(CarriedSocket socket, ByteBuffer[] buffers, int offset, int count, long most) {
    ByteBuffer[] parts = new ByteBuffer[count];
    long left = most;
    for (int i = 0; i < count; i++) {
      ByteBuffer buffer = buffers[offset + i];
      parts[i] = buffer.slice(buffer.position(), (int) Math.min(left, buffer.remaining()));
      left -= parts[i].remaining();
    }
    return gather(socket, parts, count);
  }

  private static long gather(CarriedSocket socket, ByteBuffer[] sources, int count) {
    try {
      return socket.write(sources, count);
    } catch (IOException e) {
      return errnoOfWrite(e);
    }
  }

  static int spliceOut(int pipe, CarriedSocket socket, long most) {
    try {
      return socket.splice().fromPipe(pipe, most);
    } catch (IOException e) {
      return errnoOfWrite(e);
    }
  }

  /** The region's own {@code transferTo} keeps its count, as the native call would. */
  static long sendFile(CarriedSocket socket, Class<?> type, Object region, long offset)
      throws Throwable {
    Method transferTo = type.getMethod("transferTo", WritableByteChannel.class, long.class);
    boolean interrupted = Thread.interrupted(); // Or else the JDK would close the file.
    try {
      return (long) transferTo.invoke(region, new SocketAsChannel(socket), offset);
    } catch (InvocationTargetException e) {
      throw e.getTargetException();
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private static int errnoOfWrite(IOException failure) {
    if (failure instanceof ClosedChannelException) {
      return EBADF;
    }
    return String.valueOf(failure.getMessage()).startsWith("Connection reset") ? ECONNRESET : EPIPE;
  }

  private static ByteBuffer[] views(int count) {
    ByteBuffer[] views = VIEWS.get();
    if (views == null || views.length < count) {
      views = new ByteBuffer[2 * count];
      Arrays.setAll(views, index -> AddressViews.create());
      VIEWS.set(views);
    }
    return views;
  }

  private record SocketAsChannel(CarriedSocket socket) implements WritableByteChannel {
    @Override
    public int write(ByteBuffer source) throws IOException {
      return socket.write(source);
    }

    @Override
    public boolean isOpen() {
      return true;
    }

    @Override
    public void close() {}
  }
}
