package io.ringway.internal.spi;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Arithmetic on the buffer arrays of scattering reads and gathering writes. */
public final class Buffers {
  /** Takes the place of a program's buffer in a field, which must not keep that buffer alive. */
  public static final ByteBuffer EMPTY = ByteBuffer.allocate(0);

  private Buffers() {}

  public static long remaining(ByteBuffer[] buffers, int offset, int count) {
    long total = 0;
    for (int i = offset; i < offset + count; i++) {
      total += buffers[i].remaining();
    }
    return total;
  }

  /** The index of the first buffer that has bytes remaining, or {@code end}. */
  public static int firstWithRoom(ByteBuffer[] buffers, int from, int end) {
    int index = from;
    while (index < end && !buffers[index].hasRemaining()) {
      index++;
    }
    return index;
  }

  /** Views of the first so many bytes of the buffers, which have more. */
  public static ByteBuffer[] front(ByteBuffer[] buffers, int offset, long bytes) {
    List<ByteBuffer> views = new ArrayList<>();
    for (long left = bytes; left > 0; ) {
      ByteBuffer buffer = buffers[offset + views.size()];
      int length = (int) Math.min(left, buffer.remaining());
      views.add(buffer.slice(buffer.position(), length));
      left -= length;
    }
    return views.toArray(new ByteBuffer[0]);
  }

  /** Advances the buffers past so many bytes, which they have. */
  public static void skip(ByteBuffer[] buffers, int offset, long bytes) {
    long left = bytes;
    for (int i = offset; left > 0; i++) {
      int length = (int) Math.min(left, buffers[i].remaining());
      buffers[i].position(buffers[i].position() + length);
      left -= length;
    }
  }
}
