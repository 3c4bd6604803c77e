package io.ringway.internal.device.shm.stream;

import io.ringway.internal.os.Mapping;
import io.ringway.internal.ring.CorruptRingException;
import io.ringway.internal.ring.Ordered;
import io.ringway.internal.ring.RingLayout;
import io.ringway.internal.service.MemoryBudget;
import java.nio.ByteBuffer;

/**
 * The writer's end of the byte FIFO that takes what a stalled reader's ring cannot. Pages are
 * reserved from the budget as they are reached, and each use starts at the first of them.
 */
final class BacklogWriter {
  private static final int RESERVE_STEP_BYTES = 64 * 1024;

  /**
   * A lane reserves its ring only when it grows. If backlogs could take all of the budget, a few
   * slow readers would keep every other busy lane on the kernel.
   */
  private static final int RINGS_LEFT_ROOM_FOR = 16;

  private final Mapping mapping;
  private final ByteBuffer memory;
  private final MemoryBudget budget;
  private final int header;
  private final int start;
  private final int capacity;
  private final long headroom;

  private long tail;
  private long base;
  private long knownHead;
  private int reserved;
  private boolean refused;
  private long tailAtLastTrim;

  BacklogWriter(Lane lane, MemoryBudget budget) {
    mapping = lane.place().extents();
    this.budget = budget;
    memory = lane.pages();
    header = lane.start();
    start = lane.backlogOffset();
    capacity = lane.shape().backlogBytes();
    headroom = (long) RINGS_LEFT_ROOM_FOR * lane.shape().ringBytes();
  }

  /** Whether the reader has taken everything. Until then, nothing may go in the ring. */
  boolean isEmpty() throws CorruptRingException {
    if (knownHead != tail) {
      long head = Ordered.getLongAcquire(memory, header + Lane.BACKLOG_HEAD);
      if (head < knownHead || head > tail) {
        throw new CorruptRingException("backlog head", head);
      }
      knownHead = head;
    }
    return knownHead == tail;
  }

  /** Returns how many of the wanted bytes fit at {@link #claimedOffset}, perhaps none. */
  int claim(long wanted) throws CorruptRingException {
    if (isEmpty()) {
      base = tail;
      Ordered.putLongRelease(memory, header + Lane.BACKLOG_BASE, base);
    }
    int at = claimedOffset() - start;
    long room = Math.min(capacity - (tail - knownHead), capacity - at);
    int length = (int) Math.min(Math.min(wanted, room), RESERVE_STEP_BYTES);
    int needed = RingLayout.align(at + length, RESERVE_STEP_BYTES);
    refused = needed > reserved && !tryReserve(needed - reserved);
    if (needed > reserved && !refused) {
      reserved = needed;
    }
    return Math.min(length, reserved - at);
  }

  private boolean tryReserve(int bytes) {
    if (budget.hasRoomFor(bytes + headroom)) {
      return budget.tryReserve(bytes);
    }
    // Asked for even so, since the budget counts its refusals for the exit report.
    boolean granted = budget.tryReserve(bytes + headroom);
    if (granted) {
      budget.release(headroom);
    }
    return granted;
  }

  /** Whether the last claim got less than it might have, because the budget had no room. */
  boolean wasRefused() {
    return refused;
  }

  int claimedOffset() {
    return start + ((int) (tail - base) & (capacity - 1));
  }

  void commit(int length) {
    tail += length;
    Ordered.putLongRelease(memory, header + Lane.BACKLOG_TAIL, tail);
  }

  /** How many bytes may still be unread when a held-back writer goes on. */
  int resumeThreshold() {
    // Short of its full size the FIFO cannot wrap, so it has room again only once it is empty.
    return reserved == capacity ? (int) SendWindow.resumeThreshold(capacity) : 0;
  }

  /** Gives the pages back if they are empty and were not used since the last call. */
  void trim() throws CorruptRingException {
    if (reserved > 0 && tail == tailAtLastTrim && isEmpty()) {
      discard();
    }
    tailAtLastTrim = tail;
  }

  void discard() {
    mapping.discard(start, reserved);
    releaseBudget();
  }

  void releaseBudget() {
    budget.release(reserved);
    reserved = 0;
  }
}
