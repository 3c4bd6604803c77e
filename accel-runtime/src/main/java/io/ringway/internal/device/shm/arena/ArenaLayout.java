package io.ringway.internal.device.shm.arena;

import io.ringway.internal.device.shm.doorbell.ReadyQueues;

/**
 * Where things lie in an arena. The file is sparse, so only what carries traffic takes memory.
 *
 * <pre>
 * base       ready queues   the leader's, then the follower's
 *            offer tables   the leader's, then the follower's
 *            let-go words   a long for each slot
 * segment 0  pages          one for each of its slots: the headers and inline entries of two lanes
 *            extents        two for each of its slots: the full ring and backlog of each lane
 * segment 1  ...
 * </pre>
 *
 * Each segment ends at four times the slots of the last, and is mapped when it is first needed. So
 * address space follows the number of connections, and a peer costs eight mappings at most.
 *
 * @param leaders the shape of the lanes that the leader reads, which come first
 */
public record ArenaLayout(LaneShape leaders, LaneShape followers) {
  public static final int LINK_PAGE_BYTES = 4096;

  /** Offsets that are mapped or discarded are multiples of it, whatever the host's page size. */
  static final int LARGEST_PAGE_BYTES = 64 * 1024;

  static final int OFFER_TABLES = 2 * ReadyQueues.BYTES;
  static final int LET_GO_WORDS = OFFER_TABLES + 2 * OfferTable.BYTES;
  static final int BASE_BYTES = LET_GO_WORDS + ReadyQueues.SLOTS * Long.BYTES;
  static final int SEGMENTS = 7;

  private static final int FIRST_SEGMENT_SLOTS = 32;

  static int segmentOf(int slot) {
    int segment = 0;
    while (slot >= firstSlotOf(segment + 1)) {
      segment++;
    }
    return segment;
  }

  static int firstSlotOf(int segment) {
    return segment == 0
        ? 0
        : Math.min(FIRST_SEGMENT_SLOTS << (2 * (segment - 1)), ReadyQueues.SLOTS);
  }

  static int slotsIn(int segment) {
    return firstSlotOf(segment + 1) - firstSlotOf(segment);
  }

  long offsetOf(int segment) {
    return BASE_BYTES + (long) firstSlotOf(segment) * (LINK_PAGE_BYTES + extentsBytes());
  }

  /** Both extents of one slot. */
  public int extentsBytes() {
    return leaders.extentBytes() + followers.extentBytes();
  }

  public long fileBytes() {
    return offsetOf(SEGMENTS);
  }
}
