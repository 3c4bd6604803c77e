package io.ringway.internal.device.shm.stream;

import static io.ringway.internal.ring.RingLayout.APART_BYTES;

import io.ringway.internal.device.shm.arena.ArenaLayout;
import io.ringway.internal.device.shm.arena.LaneShape;
import io.ringway.internal.device.shm.arena.Place;
import io.ringway.internal.ring.InlineCqe;
import io.ringway.internal.ring.RingLayout;
import java.nio.ByteBuffer;

/**
 * Where one direction of a link lies: half of the link's page, and an extent that it touches only
 * once it has <em>grown</em>. Each side has a status line, which seldom changes and so stays in the
 * other's cache, and a progress line, which the other seldom reads. Every field is stored with
 * release and loaded with acquire.
 *
 * <pre>
 * page    0  writer status    kernel bytes, end, backlog tail, backlog base, resume mark,
 *                             space arm word, switches, departures, stays, grown, promise
 *       128  reader status    invitations, reader state, urgent inline, data arm word, canary,
 *                             receive buffer, in kernel read, hold
 *       256  writer progress  bytes sent
 *       384  reader progress  bytes read, backlog head, kernel bytes read, entries read
 *       512  12 inline entries; see {@link InlineCqe}
 * extent  0  the full ring    see {@link RingLayout}
 *            the backlog      a sparse byte FIFO, from a page boundary
 * </pre>
 *
 * @param start where the header lies among the place's pages
 * @param extent where the ring lies among the place's extents
 */
record Lane(Place place, int start, int extent, LaneShape shape) {
  /**
   * Long: all that the kernel had carried at the latest switch, or {@code Link.PASSED}. Stored
   * ahead of its count.
   */
  static final int KERNEL_BYTES = 0;

  /** Long: 0 while open, then the final offset shifted left by two, over one of the states. */
  static final int END = KERNEL_BYTES + Long.BYTES;

  static final int BACKLOG_TAIL = END + Long.BYTES;

  /** Long: the backlog position that lies at its first byte. Moves only while it is empty. */
  static final int BACKLOG_BASE = BACKLOG_TAIL + Long.BYTES;

  /** Long: the count of bytes read at which a held-back writer wants to be woken. */
  static final int RESUME_AT = BACKLOG_BASE + Long.BYTES;

  static final int SPACE_ARM = RESUME_AT + Long.BYTES;

  /**
   * Int: how often the writer has switched to this lane. Each answers the invitation so numbered.
   */
  static final int SWITCHES = SPACE_ARM + Integer.BYTES;

  /** Int: how often it has gone back to the kernel. Stored after the stretch's last byte. */
  static final int DEPARTURES = SWITCHES + Integer.BYTES;

  /** Int: 1 once no further switch will come. */
  static final int STAYS_ON_KERNEL = DEPARTURES + Integer.BYTES;

  /** Int: 1 while the ring or the backlog may hold bytes. Stored after the first of them. */
  static final int GROWN = STAYS_ON_KERNEL + Integer.BYTES;

  /**
   * Long: the count of kernel bytes with which the write in progress will end its stretch, or 0.
   */
  static final int PROMISE = GROWN + Long.BYTES;

  static final int INVITATIONS = APART_BYTES;
  static final int READER_STATE = INVITATIONS + Integer.BYTES;
  static final int URGENT_INLINE = READER_STATE + Integer.BYTES;
  static final int DATA_ARM = URGENT_INLINE + Integer.BYTES;

  /** Long: a constant, by which an idle reader finds out that the header was overwritten. */
  static final int CANARY = DATA_ARM + Integer.BYTES;

  /** Int: the reader's SO_RCVBUF, as Java reports it. */
  static final int RECEIVE_BUFFER = CANARY + Long.BYTES;

  /** Int: 1 during a read from the kernel that began before the announcement. */
  static final int IN_KERNEL_READ = RECEIVE_BUFFER + Integer.BYTES;

  /** Int: 1 while the reader wants the writer on the kernel. */
  static final int HOLD = IN_KERNEL_READ + Integer.BYTES;

  /** Int: 1 once the reader's kernel connection has been reset under a link that goes on. */
  static final int KERNEL_LOST = HOLD + Integer.BYTES;

  static final int BYTES_SENT = 2 * APART_BYTES;
  static final int BYTES_READ = 3 * APART_BYTES;
  static final int BACKLOG_HEAD = BYTES_READ + Long.BYTES;
  static final int KERNEL_BYTES_READ = BACKLOG_HEAD + Long.BYTES;
  static final int ENTRIES_READ = KERNEL_BYTES_READ + Long.BYTES;
  static final int HEADER_BYTES = 4 * APART_BYTES;

  static final int BYTES = ArenaLayout.LINK_PAGE_BYTES / 2;
  static final int ENTRIES = (BYTES - HEADER_BYTES) / InlineCqe.BYTES;

  static final int OPEN = 0;
  static final int CLOSED = 1;
  static final int RESET = 2;
  static final int BROKEN = 3;
  static final int STATE_BITS = 2;

  static Lane readBy(boolean leader, Place place, ArenaLayout layout) {
    return leader
        ? new Lane(place, place.page(), 0, layout.leaders())
        : new Lane(place, place.page() + BYTES, layout.leaders().extentBytes(), layout.followers());
  }

  /** From the start of the header. */
  static int entryAt(int index) {
    return HEADER_BYTES + index * InlineCqe.BYTES;
  }

  long address() {
    return place.pages().address() + start;
  }

  ByteBuffer pages() {
    return place.pages().buffer();
  }

  RingLayout ring() {
    return new RingLayout(extent, shape.geometry());
  }

  int backlogOffset() {
    return extent + shape.ringBytes();
  }
}
