package io.ringway.internal.device.shm;

import static io.ringway.internal.ring.RingLayout.APART_BYTES;

import io.ringway.internal.ring.Ordered;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.util.function.IntConsumer;

/**
 * The ready bitmaps of one process's waiters, in memory that it shares with one peer. A bell's
 * <em>token</em> is its index on the board under a generation, and a link's <em>slot</em> is its
 * bit. Index 0 is the relay: the service thread, which passes a ring on to a link's every waiter.
 *
 * <pre>
 * bell + 0    sleeper  int   the token while the waiter sleeps; the ringer clears it
 *      + 8    summary  long  a bit for each word below; the ringer sets it after that word
 *      + 248  canary   long  a constant, in the relay alone; the waiter writes and checks it
 *      + 256  words    long  a bit for each slot; the waiter clears both by exchange
 * </pre>
 */
record BellBoard(ByteBuffer memory, int start) {
  static final int BELLS = 1024;
  static final int SLOTS = 65_536;
  static final int RELAY_TOKEN = BELLS;

  private static final int SLOTS_PER_SUMMARY = Long.SIZE * Long.SIZE;
  private static final int SLEEPER = 0;
  private static final int SUMMARY = Long.BYTES;
  private static final int WORDS = 2 * APART_BYTES;
  private static final int CANARY = WORDS - Long.BYTES;
  private static final long CANARY_VALUE = 0x42656C6C73L;
  private static final int BELL_BYTES = WORDS + SLOTS / Byte.SIZE;

  static final int BYTES = BELLS * BELL_BYTES;

  static int indexOf(int token) {
    return token & (BELLS - 1);
  }

  void plantCanary() {
    Ordered.putLongRelease(memory, bellAt(RELAY_TOKEN) + CANARY, CANARY_VALUE);
  }

  /** An overwritten board wakes nobody, so its sleepers cannot find that out for themselves. */
  boolean isIntact() {
    return Ordered.getLongAcquire(memory, bellAt(RELAY_TOKEN) + CANARY) == CANARY_VALUE;
  }

  /** Ringer. Returns whether the waiter sleeps, and this caller must signal its descriptor. */
  boolean mark(int token, int slot) {
    int bell = bellAt(token);
    int word = slot / Long.SIZE;
    Ordered.getAndOrLong(memory, bell + WORDS + word * Long.BYTES, 1L << slot);
    Ordered.getAndOrLong(memory, bell + SUMMARY + word / Long.SIZE * Long.BYTES, 1L << word);
    return Ordered.getIntAcquire(memory, bell + SLEEPER) == token
        && Ordered.compareAndSetInt(memory, bell + SLEEPER, token, 0);
  }

  /** Waiter. Clears the marks, at least of the slots below {@code slots}, and reports each. */
  void collect(int token, int slots, IntConsumer marked) {
    int bell = bellAt(token);
    for (int group = 0; group * SLOTS_PER_SUMMARY < slots; group++) {
      int summary = bell + SUMMARY + group * Long.BYTES;
      if (Ordered.getLongAcquire(memory, summary) != 0) {
        for (long words = Ordered.getAndSetLong(memory, summary, 0);
            words != 0;
            words &= words - 1) {
          collectWord(bell, group * Long.SIZE + Long.numberOfTrailingZeros(words), marked);
        }
      }
    }
  }

  /** Waiter. Asks for a signal, and returns false if there are marks to collect already. */
  boolean prepareToSleep(int token, int slots) {
    int bell = bellAt(token);
    Ordered.putIntRelease(memory, bell + SLEEPER, token);
    VarHandle.fullFence();
    for (int group = 0; group * SLOTS_PER_SUMMARY < slots; group++) {
      if (Ordered.getLongAcquire(memory, bell + SUMMARY + group * Long.BYTES) != 0) {
        return false;
      }
    }
    return true;
  }

  void wakeUp(int token) {
    Ordered.putIntRelease(memory, bellAt(token) + SLEEPER, 0);
  }

  private void collectWord(int bell, int word, IntConsumer marked) {
    for (long bits = Ordered.getAndSetLong(memory, bell + WORDS + word * Long.BYTES, 0);
        bits != 0;
        bits &= bits - 1) {
      marked.accept(word * Long.SIZE + Long.numberOfTrailingZeros(bits));
    }
  }

  private int bellAt(int token) {
    return start + indexOf(token) * BELL_BYTES;
  }
}
