package io.ringway.internal.ring;

import io.ringway.internal.stats.writer.Slot;
import java.nio.ByteBuffer;

/** Each packet takes one whole buffer. */
final class RegularCqManager extends CqManager {
  private final int bufferBytes;

  RegularCqManager(ByteBuffer memory, RingLayout layout, Slot counters) {
    super(memory, layout, counters);
    bufferBytes = layout.geometry().bufferBytes();
  }

  @Override
  void decode(int byteCount) throws CorruptRingException {
    if (byteCount < 0 || byteCount > bufferBytes) {
      throw new CorruptRingException("packet length", byteCount);
    }
    makeCurrent(rq.currentOffset(), byteCount);
  }

  @Override
  int decodeUsual(int byteCount) {
    return byteCount <= bufferBytes ? byteCount : 0;
  }

  @Override
  int freeSpace() {
    rq.retireCurrent();
    return rq.currentOffset();
  }
}
