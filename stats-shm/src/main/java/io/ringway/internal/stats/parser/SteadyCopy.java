package io.ringway.internal.stats.parser;

import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;

/** Copies a record that its process may be rewriting. The record's sequence is odd meanwhile. */
final class SteadyCopy {
  static final int ATTEMPTS = 100;

  private SteadyCopy() {}

  /**
   * Fills {@code copy} from the record that starts at {@code from}.
   *
   * @param sequence where in the record its sequence lies
   * @return false if the record changed during every attempt, so that the copy is worthless
   */
  static boolean take(ByteBuffer memory, int from, int sequence, ByteBuffer copy, int attempts) {
    for (int attempt = 0; attempt < attempts; attempt++) {
      long before = memory.getLong(from + sequence);
      VarHandle.acquireFence();
      for (int i = 0; i < copy.capacity(); i += Long.BYTES) { // A bulk copy might tear a counter.
        copy.putLong(i, memory.getLong(from + i));
      }
      VarHandle.acquireFence();
      if (before % 2 == 0 && memory.getLong(from + sequence) == before) {
        return true;
      }
      Thread.onSpinWait();
    }
    return false;
  }
}
