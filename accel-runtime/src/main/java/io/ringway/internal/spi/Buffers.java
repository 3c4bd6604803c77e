package io.ringway.internal.spi;

import java.nio.ByteBuffer;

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

  public static long skipAll(ByteBuffer[] buffers, int offset, int count) {
    long skipped = remaining(buffers, offset, count);
    for (int i = offset; i < offset + count; i++) {
      buffers[i].position(buffers[i].limit());
    }
    return skipped;
  }
}
