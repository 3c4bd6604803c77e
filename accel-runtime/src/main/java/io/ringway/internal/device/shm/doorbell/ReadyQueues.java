package io.ringway.internal.device.shm.doorbell;

import static io.ringway.internal.ring.RingLayout.APART_BYTES;

import io.ringway.internal.jdk.RawMemory;
import java.nio.ByteBuffer;
import java.util.function.IntConsumer;

/**
 * One process's ready queues, in memory that it shares with one peer: one for each doorbell, in
 * which the peer lists the <em>slots</em> of links that are ready. A doorbell's id is its queue's
 * index under a generation. Index 0 is the service thread's, which passes a ring on to all who wait
 * for the link.
 *
 * <pre>
 * queue + 0    sleeper     int   the id while the owner sleeps; the ringer clears it
 *       + 4    overflowed  int   1 once a slot found no room; the owner clears it by exchange
 *       + 8    canary      long  a constant, in queue 0 alone; the owner writes and checks it
 *       + 16   heard       int   how many of the peer's selector doorbells the owner has read of; queue 0
 *       + 20   in use      int   queues from this index on have no selector; the owner's; queue 0
 *       + 24   meets       int   1 if the owner makes and looks for offers in the arena; queue 0
 *       + 128  head        long  the position that the owner reads next
 *       + 256  tail        long  no later than the first free position; the ringers'
 *       + 264  known head  long  the ringers' copy, which saves them a cache miss
 *       + 384  cells       long  each its position plus one (63:16) and a slot (15:0)
 * </pre>
 *
 * One compare-and-set both claims and fills a cell, so a ringer that stalls holds up no other.
 */
public final class ReadyQueues {
  public static final int DOORBELLS = 1024;
  public static final int SLOTS = 65_536;
  public static final int SERVICE_DOORBELL = DOORBELLS;

  static final int CELLS = 2048;
  static final int SLEEPER = 0;
  static final int OVERFLOWED = SLEEPER + Integer.BYTES;
  static final int CANARY = OVERFLOWED + Integer.BYTES;
  static final int HEARD = CANARY + Long.BYTES;
  static final int IN_USE = HEARD + Integer.BYTES;
  static final int MEETS = IN_USE + Integer.BYTES;
  static final int HEAD = APART_BYTES;
  static final int TAIL = 2 * APART_BYTES;
  static final int KNOWN_HEAD = TAIL + Long.BYTES;
  static final int FIRST_CELL = 3 * APART_BYTES;
  static final int QUEUE_BYTES = FIRST_CELL + CELLS * Long.BYTES;

  public static final int BYTES = DOORBELLS * QUEUE_BYTES;

  private static final int SLOT_BITS = 16;
  private static final long CANARY_VALUE = 0x42656C6C73L;

  private final ByteBuffer memory;
  private final long start;

  /** The memory must be direct, and hold every queue that is used. */
  public ReadyQueues(ByteBuffer memory, int offset) {
    this.memory = memory;
    start = RawMemory.addressOf(memory) + offset;
  }

  ByteBuffer memory() {
    return memory;
  }

  public static int indexOf(int doorbellId) {
    return doorbellId & (DOORBELLS - 1);
  }

  public void plantCanary() {
    RawMemory.putLongRelease(queueAt(SERVICE_DOORBELL) + CANARY, CANARY_VALUE);
  }

  /** Overwritten queues wake nobody, so their sleepers cannot find that out for themselves. */
  public boolean isIntact() {
    return RawMemory.getLongAcquire(queueAt(SERVICE_DOORBELL) + CANARY) == CANARY_VALUE;
  }

  /** Owner. Tells the peer that one more of its doorbells has left the control socket. */
  public void countDoorbellHeard() {
    RawMemory.getAndSetInt(queueAt(SERVICE_DOORBELL) + HEARD, doorbellsHeard() + 1);
  }

  /** Wraps around, and may be garbage. */
  public int doorbellsHeard() {
    return RawMemory.getIntAcquire(queueAt(SERVICE_DOORBELL) + HEARD);
  }

  /** Owner, before its first link. */
  public void showThatOwnerMeetsInArena() {
    RawMemory.getAndSetInt(queueAt(SERVICE_DOORBELL) + MEETS, 1);
  }

  public boolean doesOwnerMeetInArena() {
    return RawMemory.getIntAcquire(queueAt(SERVICE_DOORBELL) + MEETS) != 0;
  }

  /** Owner, before it arms with an id of a new index. */
  public void setQueuesInUse(int count) {
    RawMemory.getAndSetInt(queueAt(SERVICE_DOORBELL) + IN_USE, count);
  }

  /** Ringer. Wakes nobody. A selector ignores a slot that it does not watch. */
  void listForEverySelector(int slot) {
    int inUse = RawMemory.getIntAcquire(queueAt(SERVICE_DOORBELL) + IN_USE);
    for (int index = 1; index < Math.min(inUse, DOORBELLS); index++) {
      list(index, slot);
    }
  }

  /** Ringer. Wakes nobody. Ends in a fence. */
  void list(int doorbellId, int slot) {
    long queue = queueAt(doorbellId);
    long position = RawMemory.getLongAcquire(queue + TAIL);
    while (hasRoomAt(queue, position)) {
      long cell = cellAt(queue, position);
      long seen = RawMemory.getLongAcquire(cell);
      long next = position + 1;
      if (seen >>> SLOT_BITS >= next) {
        position = seen >>> SLOT_BITS; // Another ringer has been here.
      } else if (RawMemory.compareAndSetLong(cell, seen, next << SLOT_BITS | slot)) {
        RawMemory.putLongRelease(queue + TAIL, next);
        return;
      }
    }
    RawMemory.getAndSetInt(queue + OVERFLOWED, 1);
  }

  private boolean hasRoomAt(long queue, long position) {
    if (position - RawMemory.getLongAcquire(queue + KNOWN_HEAD) < CELLS) {
      return true;
    }
    long head = RawMemory.getLongAcquire(queue + HEAD);
    RawMemory.putLongRelease(queue + KNOWN_HEAD, head);
    return position - head < CELLS;
  }

  /** Ringer. Returns whether the owner sleeps, and this caller must signal its descriptor. */
  boolean mark(int doorbellId, int slot) {
    list(doorbellId, slot);
    long queue = queueAt(doorbellId);
    return RawMemory.getIntAcquire(queue + SLEEPER) == doorbellId
        && RawMemory.compareAndSetInt(queue + SLEEPER, doorbellId, 0);
  }

  /**
   * Owner. Reports the slots that are listed. Returns false if some found no room, so that the
   * owner must look at all of its links.
   */
  public boolean collect(int doorbellId, IntConsumer listed) {
    long queue = queueAt(doorbellId);
    long head = RawMemory.getLongAcquire(queue + HEAD);
    for (long end = head + CELLS; head != end; ) {
      long cell = RawMemory.getLongAcquire(cellAt(queue, head));
      if (cell >>> SLOT_BITS != ++head) {
        break;
      }
      RawMemory.putLongRelease(queue + HEAD, head);
      listed.accept((int) cell & (SLOTS - 1));
    }
    return RawMemory.getIntAcquire(queue + OVERFLOWED) == 0
        || RawMemory.getAndSetInt(queue + OVERFLOWED, 0) == 0;
  }

  /**
   * Owner. Asks for a signal, which is a fence, and returns false if there is something to collect
   * already.
   */
  public boolean prepareToSleep(int doorbellId) {
    long queue = queueAt(doorbellId);
    RawMemory.getAndSetInt(queue + SLEEPER, doorbellId);
    long head = RawMemory.getLongAcquire(queue + HEAD);
    return RawMemory.getLongAcquire(cellAt(queue, head)) >>> SLOT_BITS != head + 1
        && RawMemory.getIntAcquire(queue + OVERFLOWED) == 0;
  }

  void wakeUp(int doorbellId) {
    RawMemory.getAndSetInt(queueAt(doorbellId) + SLEEPER, 0);
  }

  private static long cellAt(long queue, long position) {
    return queue + FIRST_CELL + (position & (CELLS - 1)) * Long.BYTES;
  }

  private long queueAt(int doorbellId) {
    return start + (long) indexOf(doorbellId) * QUEUE_BYTES;
  }
}
