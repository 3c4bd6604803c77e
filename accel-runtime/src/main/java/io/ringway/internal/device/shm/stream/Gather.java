package io.ringway.internal.device.shm.stream;

import io.ringway.internal.spi.Buffers;
import java.nio.ByteBuffer;

/** The bytes that one write has yet to give, from one buffer or from several. */
final class Gather {
  private static final ByteBuffer[] NONE = {};

  private ByteBuffer current = Buffers.EMPTY;
  private ByteBuffer[] later = NONE;
  private int next;

  Gather of(ByteBuffer source) {
    current = source;
    return this;
  }

  Gather of(ByteBuffer[] sources, int offset) {
    later = sources;
    next = offset;
    return this;
  }

  /** The buffers have at least this many bytes left. */
  void copyTo(ByteBuffer memory, int offset, int length) {
    for (int copied = 0; copied < length; ) {
      while (!current.hasRemaining()) {
        current = later[next++];
      }
      int position = current.position();
      int piece = Math.min(current.remaining(), length - copied);
      memory.put(offset + copied, current, position, piece);
      current.position(position + piece);
      copied += piece;
    }
  }

  /** The program's buffers must not stay alive for a socket's sake. */
  void clear() {
    current = Buffers.EMPTY;
    later = NONE;
  }
}
