package io.ringway.internal.ring;

import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.writer.Slot;
import java.nio.ByteBuffer;

/**
 * Packets share a buffer, each taking the strides it needs. A filler takes the strides that the
 * next packet did not fit, and the buffer retires with its last stride.
 */
final class StridingCqManager extends CqManager {
  private final int strideBytes;
  private final int stridesPerBuffer;

  private int stridesFreed;
  private int entryStrides;

  StridingCqManager(ByteBuffer memory, RingLayout layout, Slot counters) {
    super(memory, layout, counters);
    strideBytes = layout.geometry().strideBytes();
    stridesPerBuffer = layout.geometry().stridesPerBuffer();
  }

  @Override
  void decode(int byteCount) throws CorruptRingException {
    int strides = Cqe.strides(byteCount);
    int left = stridesPerBuffer - stridesFreed;
    boolean filler = Cqe.isFiller(byteCount);
    if (filler ? strides != left || stridesFreed == 0 : strides == 0 || strides > left) {
      throw new CorruptRingException("stride count", strides);
    }
    entryStrides = strides;
    if (!filler) {
      int length = Cqe.stridingLength(byteCount);
      if (length > strides * strideBytes) {
        throw new CorruptRingException("packet length", length);
      }
      makeCurrent(rq.currentOffset() + stridesFreed * strideBytes, length);
    }
  }

  @Override
  int decodeUsual(int byteCount) {
    // A filler's flag makes the count negative.
    entryStrides = byteCount >> 16;
    int length = Cqe.stridingLength(byteCount);
    boolean fits = entryStrides <= stridesPerBuffer - stridesFreed;
    return fits && length <= entryStrides * strideBytes ? length : 0;
  }

  @Override
  void takeRestOfBuffer() {
    entryStrides = stridesPerBuffer - stridesFreed;
  }

  @Override
  int freeSpace() {
    counters.add(Counter.RING_STRIDES, entryStrides);
    stridesFreed += entryStrides;
    if (stridesFreed == stridesPerBuffer) {
      stridesFreed = 0;
      rq.retireCurrent();
    }
    return rq.currentOffset() + stridesFreed * strideBytes;
  }
}
