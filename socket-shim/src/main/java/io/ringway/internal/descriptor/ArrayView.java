package io.ringway.internal.descriptor;

import io.ringway.internal.spi.Buffers;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Gives arrays as buffers. A program mostly uses one array again, and then nothing is allocated.
 */
final class ArrayView {
  /** A longer array is not remembered, since that would keep it from the collector. */
  private static final int LONGEST_KEPT = 64 * 1024;

  private byte @Nullable [] array;
  private ByteBuffer view = Buffers.EMPTY;

  ByteBuffer of(byte[] bytes, int offset, int length) {
    if (bytes.length > LONGEST_KEPT) {
      return ByteBuffer.wrap(bytes, offset, length);
    }
    if (bytes != array) {
      view = ByteBuffer.wrap(bytes);
      array = bytes;
    }
    return view.limit(offset + length).position(offset);
  }
}
