package io.ringway.internal.descriptor;

import io.ringway.internal.jdk.JdkDescriptors;
import io.ringway.internal.jdk.JdkSystemCalls;
import java.io.FileDescriptor;
import java.io.IOException;
import java.nio.ByteBuffer;

/** Stands in for {@code splice} between a non-blocking pipe and a socket that has a link. */
public final class Splice {
  /** A pipe that is writable takes this much whole. */
  private static final int PIPE_BUF = 4096;

  private static final int POLLOUT = 4;

  private final CarriedSocket socket;
  private final ByteBuffer[] incoming = {ByteBuffer.allocate(PIPE_BUF)};

  /** Has left the pipe, but the caller has not been told: it will ask for these bytes again. */
  private final ByteBuffer[] outgoing = {ByteBuffer.allocate(4 * PIPE_BUF).limit(0)};

  Splice(CarriedSocket socket) {
    this.socket = socket;
  }

  /** Returns the bytes moved, 0 if either side is not ready, or -1 at the end of the stream. */
  public int toPipe(int pipe, long most) throws IOException {
    FileDescriptor fd = JdkDescriptors.borrow(pipe);
    if (most == 0 || JdkSystemCalls.pollNow(fd, POLLOUT) == 0) {
      return 0;
    }
    int read = socket.read(incoming[0].clear().limit((int) Math.min(most, PIPE_BUF)));
    if (read > 0) {
      incoming[0].flip();
      JdkSystemCalls.write(fd, incoming, 0, 1);
    }
    return read;
  }

  /** Returns the bytes moved. It stops short only if the socket is full or the pipe is empty. */
  public int fromPipe(int pipe, long most) throws IOException {
    ByteBuffer bytes = outgoing[0];
    int moved = 0;
    do {
      if (!bytes.hasRemaining()) {
        bytes.clear().limit((int) Math.min(most - moved, bytes.capacity()));
        JdkSystemCalls.read(JdkDescriptors.borrow(pipe), outgoing, 0, 1);
        if (!bytes.flip().hasRemaining()) {
          break;
        }
      }
      moved += socket.write(bytes);
    } while (!bytes.hasRemaining() && moved < most);
    return moved;
  }
}
