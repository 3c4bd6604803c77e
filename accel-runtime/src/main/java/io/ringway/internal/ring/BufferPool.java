package io.ringway.internal.ring;

/** The reader's free buffers, by number. The last one freed, and so the warmest, is taken first. */
final class BufferPool {
  private final int[] free;
  private int count;

  BufferPool(int buffers) {
    free = new int[buffers];
    for (int buffer = buffers - 1; buffer >= 0; buffer--) {
      give(buffer);
    }
  }

  int available() {
    return count;
  }

  int take() {
    return free[--count];
  }

  void give(int buffer) {
    free[count++] = buffer;
  }
}
