package io.ringway.internal.device.shm.doorbell;

import static io.ringway.internal.ring.RingLayout.APART_BYTES;

import io.ringway.internal.ring.Ordered;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.util.function.IntConsumer;

/**
 * One process's ready queues, in memory that it shares with one peer: a bitmap for each doorbell,
 * with a bit for each link's <em>slot</em>. A doorbell's id is its queue's index under a
 * generation. Index 0 is the service thread's, which passes a ring on to all who wait for the link.
 *
 * <pre>
 * queue + 0    sleeper  int   the id while the owner sleeps; the ringer clears it
 *       + 8    summary  long  a bit for each word below; the ringer sets it after that word
 *       + 240  heard    int   how many of the peer's selector doorbells the owner has read of; queue 0
 *       + 244  in use   int   queues from this index on have no selector; the owner's; queue 0
 *       + 248  canary   long  a constant, in queue 0 alone; the owner writes and checks it
 *       + 256  words    long  a bit for each slot; the owner clears both by exchange
 * </pre>
 */
public record ReadyQueues(ByteBuffer memory, int start) {
  public static final int DOORBELLS = 1024;
  public static final int SLOTS = 65_536;
  public static final int SERVICE_DOORBELL = DOORBELLS;

  private static final int SLOTS_PER_SUMMARY = Long.SIZE * Long.SIZE;
  private static final int SLEEPER = 0;
  private static final int SUMMARY = Long.BYTES;
  private static final int WORDS = 2 * APART_BYTES;
  private static final int CANARY = WORDS - Long.BYTES;
  private static final int HEARD = CANARY - Long.BYTES;
  private static final int IN_USE = HEARD + Integer.BYTES;
  private static final long CANARY_VALUE = 0x42656C6C73L;
  private static final int QUEUE_BYTES = WORDS + SLOTS / Byte.SIZE;

  public static final int BYTES = DOORBELLS * QUEUE_BYTES;

  public static int indexOf(int doorbellId) {
    return doorbellId & (DOORBELLS - 1);
  }

  public void plantCanary() {
    Ordered.putLongRelease(memory, queueAt(SERVICE_DOORBELL) + CANARY, CANARY_VALUE);
  }

  /** Overwritten queues wake nobody, so their sleepers cannot find that out for themselves. */
  public boolean isIntact() {
    return Ordered.getLongAcquire(memory, queueAt(SERVICE_DOORBELL) + CANARY) == CANARY_VALUE;
  }

  /** Owner. Tells the peer that one more of its doorbells has left the control socket. */
  public void countDoorbellHeard() {
    Ordered.putIntRelease(memory, queueAt(SERVICE_DOORBELL) + HEARD, doorbellsHeard() + 1);
  }

  /** Wraps around, and may be garbage. */
  public int doorbellsHeard() {
    return Ordered.getIntAcquire(memory, queueAt(SERVICE_DOORBELL) + HEARD);
  }

  /** Owner, before it arms with an id of a new index. */
  public void setQueuesInUse(int count) {
    Ordered.putIntRelease(memory, queueAt(SERVICE_DOORBELL) + IN_USE, count);
  }

  /** Ringer. Wakes nobody. A selector ignores a slot that it does not watch. */
  void listForEverySelector(int slot) {
    int inUse = Ordered.getIntAcquire(memory, queueAt(SERVICE_DOORBELL) + IN_USE);
    for (int index = 1; index < Math.min(inUse, DOORBELLS); index++) {
      list(index, slot);
    }
  }

  /** Ringer. Wakes nobody. */
  void list(int doorbellId, int slot) {
    int queue = queueAt(doorbellId);
    int word = slot / Long.SIZE;
    Ordered.getAndOrLong(memory, queue + WORDS + word * Long.BYTES, 1L << slot);
    Ordered.getAndOrLong(memory, queue + SUMMARY + word / Long.SIZE * Long.BYTES, 1L << word);
  }

  /** Ringer. Returns whether the owner sleeps, and this caller must signal its descriptor. */
  boolean mark(int doorbellId, int slot) {
    list(doorbellId, slot);
    int queue = queueAt(doorbellId);
    return Ordered.getIntAcquire(memory, queue + SLEEPER) == doorbellId
        && Ordered.compareAndSetInt(memory, queue + SLEEPER, doorbellId, 0);
  }

  /** Owner. Clears the marks, at least of the slots below {@code slots}, and reports each. */
  public void collect(int doorbellId, int slots, IntConsumer marked) {
    int queue = queueAt(doorbellId);
    for (int group = 0; group * SLOTS_PER_SUMMARY < slots; group++) {
      int summary = queue + SUMMARY + group * Long.BYTES;
      if (Ordered.getLongAcquire(memory, summary) != 0) {
        for (long words = Ordered.getAndSetLong(memory, summary, 0);
            words != 0;
            words &= words - 1) {
          collectWord(queue, group * Long.SIZE + Long.numberOfTrailingZeros(words), marked);
        }
      }
    }
  }

  /** Owner. Asks for a signal, and returns false if there are marks to collect already. */
  public boolean prepareToSleep(int doorbellId, int slots) {
    int queue = queueAt(doorbellId);
    Ordered.putIntRelease(memory, queue + SLEEPER, doorbellId);
    VarHandle.fullFence();
    for (int group = 0; group * SLOTS_PER_SUMMARY < slots; group++) {
      if (Ordered.getLongAcquire(memory, queue + SUMMARY + group * Long.BYTES) != 0) {
        return false;
      }
    }
    return true;
  }

  void wakeUp(int doorbellId) {
    Ordered.putIntRelease(memory, queueAt(doorbellId) + SLEEPER, 0);
  }

  private void collectWord(int queue, int word, IntConsumer marked) {
    for (long bits = Ordered.getAndSetLong(memory, queue + WORDS + word * Long.BYTES, 0);
        bits != 0;
        bits &= bits - 1) {
      marked.accept(word * Long.SIZE + Long.numberOfTrailingZeros(bits));
    }
  }

  private int queueAt(int doorbellId) {
    return start + indexOf(doorbellId) * QUEUE_BYTES;
  }
}
