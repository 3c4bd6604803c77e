package io.ringway.internal.device.shm.stream;

import static io.ringway.internal.ring.RingLayout.APART_BYTES;
import static io.ringway.internal.ring.RingLayout.PAGE_BYTES;

import io.ringway.internal.device.shm.session.LaneShape;
import io.ringway.internal.ring.RingLayout;

/**
 * Where one direction of a link lies in the link's memory. Each side has a status line, which
 * seldom changes and so stays in the other's cache, and a progress line, which the other seldom
 * reads. Every field is stored with release and loaded with acquire.
 *
 * <pre>
 *   0  writer status    kernel bytes, end, backlog tail, backlog base, resume mark, space arm word,
 *                       switches, departures, stays
 * 128  reader status    invitations, reader state, urgent inline, data arm word, canary,
 *                       receive buffer, in kernel read
 * 256  writer progress  bytes sent
 * 384  reader progress  bytes read, backlog head, kernel bytes read
 * 512  the hot ring     see {@link RingLayout}
 *      the backlog      a sparse byte FIFO, from a page boundary
 * </pre>
 */
record Lane(int start, LaneShape shape) {
  /** Long: all that the kernel had carried at the latest switch. Stored ahead of its count. */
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

  static final int BYTES_SENT = 2 * APART_BYTES;
  static final int BYTES_READ = 3 * APART_BYTES;
  static final int BACKLOG_HEAD = BYTES_READ + Long.BYTES;
  static final int KERNEL_BYTES_READ = BACKLOG_HEAD + Long.BYTES;
  static final int HEADER_BYTES = 4 * APART_BYTES;

  static final int OPEN = 0;
  static final int CLOSED = 1;
  static final int RESET = 2;
  static final int BROKEN = 3;
  static final int STATE_BITS = 2;

  RingLayout ring() {
    return new RingLayout(start + HEADER_BYTES, shape.geometry());
  }

  int backlogOffset() {
    return RingLayout.align(ring().end(), PAGE_BYTES);
  }

  /** The most that a writer touches without using the backlog. */
  int hotBytes() {
    return backlogOffset() - start;
  }

  int end() {
    return backlogOffset() + shape.backlogBytes();
  }
}
