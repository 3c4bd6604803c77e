package io.ringway.internal.device.shm.datagram;

import static io.ringway.internal.ring.RingLayout.APART_BYTES;
import static io.ringway.internal.spi.DatagramBinding.MOST_ROOM_BYTES;

import io.ringway.internal.config.Setting;
import io.ringway.internal.config.Settings;
import io.ringway.internal.device.shm.arena.LaneShape;
import io.ringway.internal.ring.Ordered;
import io.ringway.internal.ring.RingGeometry;
import io.ringway.internal.ring.RingLayout;
import io.ringway.internal.spi.DatagramBinding;
import java.nio.ByteBuffer;

/**
 * The memory that one sender shares with one receiving socket. Every field is stored with release
 * and loaded with acquire.
 *
 * <pre>
 *   0  receiver status    state, data arm word
 * 128  sender status      state
 * 256  sender progress    datagrams published, their bytes
 * 384  receiver progress  datagrams delivered, counted as lost, settled, and claimed
 * 512  the ring           see {@link RingLayout}
 * </pre>
 */
record DatagramLane(RingGeometry geometry) {
  /**
   * Int: {@link #WAITING}, {@link #OPEN}, {@link #LEAVING} or {@link #ENDED}. Sends check it. A
   * sender may change it too, in {@link #askToLeave}.
   */
  static final int RECEIVER_STATE = 0;

  static final int DATA_ARM = RECEIVER_STATE + Integer.BYTES;

  /**
   * Int, with the same values. A receiver that has waited in vain ends it too. Both do so
   * atomically, and the second of them counts the sends that {@link #SETTLED} leaves out.
   */
  static final int SENDER_STATE = APART_BYTES;

  static final int PUBLISHED = 2 * APART_BYTES;
  static final int PUBLISHED_BYTES = PUBLISHED + Long.BYTES;
  static final int DELIVERED = 3 * APART_BYTES;
  static final int COUNTED_AS_LOST = DELIVERED + Long.BYTES;

  /** How many sends a receiver that will read no more has delivered or counted as lost. */
  static final int SETTLED = COUNTED_AS_LOST + Long.BYTES;

  /**
   * While {@link #LEAVING}: how many datagrams the receiver will have taken before it next turns to
   * the kernel. Without this, a ring that is never quite empty could never be left.
   */
  static final int CLAIMED = SETTLED + Long.BYTES;

  static final int HEADER_BYTES = 4 * APART_BYTES;

  static final int WAITING = 0;
  static final int OPEN = 1;
  static final int ENDED = 2;

  /** The sender is to go back to the kernel once nothing there can overtake the ring. */
  static final int LEAVING = 3;

  static final int LONGEST_IPV4_DATAGRAM = 65_507;
  static final int LONGEST_DATAGRAM = 65_527;

  /** Room for the longest datagram even while used buffers wait to be reposted. */
  private static final int LEAST_BUFFER_AREA_BYTES = 128 << 10;

  /** The kernel's default receive buffer, of 208 KiB, holds fewer than 300 small datagrams. */
  private static final int USUAL_SMALL_DATAGRAMS = 512;

  /** The kernel charges each datagram more than this against a socket's buffer. */
  private static final int ROOM_BYTES_PER_DATAGRAM = 512;

  /** Shorter parts would cost more entries than the room that they save is worth. */
  private static final int LEAST_PART_BYTES = 8 << 10;

  /** The reader posts used buffers again in batches of this many, or of a quarter of the ring. */
  private static final int MOST_UNPOSTED_BUFFERS = 16;

  /** Either end may call it. A ring that has not opened yet never will. */
  static void askToLeave(ByteBuffer memory) {
    Ordered.compareAndSetInt(memory, RECEIVER_STATE, WAITING, ENDED);
    Ordered.compareAndSetInt(memory, RECEIVER_STATE, OPEN, LEAVING);
  }

  /** The configured shape, deepened where it could not do this socket's job. */
  static DatagramLane of(Settings settings, DatagramBinding binding) {
    RingGeometry ring = LaneShape.of(settings).geometry();
    int packetsInLongest = LONGEST_DATAGRAM / partBytes(ring) + 1;
    int rqDepth = Math.max(ring.rqDepth(), LEAST_BUFFER_AREA_BYTES / ring.bufferBytes());
    int cqDepth = Math.max(ring.cqDepth(), 2 * packetsInLongest);
    if (settings.get(Setting.RQ_DEPTH) == 0) {
      int room = binding.enlargedRoomBytes();
      int datagrams = room / ROOM_BYTES_PER_DATAGRAM;
      int forCount = Math.max(datagrams, USUAL_SMALL_DATAGRAMS) / ring.stridesPerBuffer();
      int wanted = Math.max(forCount, depthForLongDatagrams(ring, binding));
      int most = Math.min(RingGeometry.MAX_DEPTH, 2 * MOST_ROOM_BYTES / ring.bufferBytes());
      rqDepth = Math.max(rqDepth, Math.min(wanted, most));
      cqDepth = Math.max(cqDepth, datagrams);
    }
    return new DatagramLane(
        new RingGeometry(ring.strideBytes(), ring.stridesPerBuffer(), rqDepth, cqDepth));
  }

  /**
   * A datagram that does not fit in the rest of a buffer goes in parts of this length. Whole, one
   * of just over half a buffer would waste the other half.
   */
  static int partBytes(RingGeometry ring) {
    return Math.min(ring.maxPacketBytes(), Math.max(LEAST_PART_BYTES, ring.bufferBytes() / 4));
  }

  /** The kernel may take one datagram beyond its room, which is twice what Java reports. */
  private static int depthForLongDatagrams(RingGeometry ring, DatagramBinding binding) {
    long room = Math.min(2L * binding.receiveBufferBytes(), MOST_ROOM_BYTES) + LONGEST_DATAGRAM;
    long leastFill = Math.max(ring.bufferBytes() / 2, ring.bufferBytes() - partBytes(ring));
    int depth = 4;
    while ((depth - Math.min(MOST_UNPOSTED_BUFFERS, depth / 4)) * leastFill < room) {
      depth *= 2;
    }
    return depth;
  }

  RingLayout ring() {
    return new RingLayout(HEADER_BYTES, geometry);
  }

  int bytes() {
    return RingLayout.align(ring().end(), RingLayout.PAGE_BYTES);
  }
}
