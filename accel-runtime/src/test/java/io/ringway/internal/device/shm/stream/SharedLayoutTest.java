package io.ringway.internal.device.shm.stream;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.internal.device.shm.arena.ArenaLayout;
import io.ringway.internal.device.shm.arena.LaneShape;
import io.ringway.internal.device.shm.arena.Place;
import io.ringway.internal.ring.InlineCqe;
import io.ringway.internal.ring.RingGeometry;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A change to any of these figures needs a new protocol version. */
class SharedLayoutTest {
  private static final LaneShape SHAPE = new LaneShape(new RingGeometry(64, 512, 8, 512), 4 << 20);

  @Test
  void aLaneHeaderKeepsItsOffsets() {
    assertThat(
            List.of(
                Lane.KERNEL_BYTES,
                Lane.END,
                Lane.BACKLOG_TAIL,
                Lane.BACKLOG_BASE,
                Lane.RESUME_AT,
                Lane.SPACE_ARM,
                Lane.SWITCHES,
                Lane.DEPARTURES,
                Lane.STAYS_ON_KERNEL,
                Lane.GROWN,
                Lane.PROMISE))
        .containsExactly(0, 8, 16, 24, 32, 40, 44, 48, 52, 56, 64);
    assertThat(
            List.of(
                Lane.INVITATIONS,
                Lane.READER_STATE,
                Lane.URGENT_INLINE,
                Lane.DATA_ARM,
                Lane.CANARY,
                Lane.RECEIVE_BUFFER,
                Lane.IN_KERNEL_READ,
                Lane.HOLD,
                Lane.KERNEL_LOST))
        .containsExactly(128, 132, 136, 140, 144, 152, 156, 160, 164);
    assertThat(
            List.of(
                Lane.BYTES_SENT,
                Lane.BYTES_READ,
                Lane.BACKLOG_HEAD,
                Lane.KERNEL_BYTES_READ,
                Lane.ENTRIES_READ,
                Lane.HEADER_BYTES,
                Lane.ENTRIES))
        .containsExactly(256, 384, 392, 400, 408, 512, 12);
    assertThat(List.of(Lane.OPEN, Lane.CLOSED, Lane.RESET, Lane.BROKEN, Lane.STATE_BITS))
        .containsExactly(0, 1, 2, 3, 2);
  }

  @Test
  void theLeaderReadsTheFirstLaneAndTheFollowerTheSecond() {
    LaneShape small = new LaneShape(RingGeometry.regular(256, 4, 8), 64 << 10);
    ArenaLayout layout = new ArenaLayout(SHAPE, small);
    Place place = new Place(3, 1, null, 12_288, null);
    Lane first = Lane.readBy(true, place, layout);
    Lane second = Lane.readBy(false, place, layout);

    assertThat(List.of(first.start(), first.ring().start(), first.backlogOffset()))
        .containsExactly(12_288, 0, 299_008);
    assertThat(List.of(second.start(), second.ring().start(), second.backlogOffset()))
        .containsExactly(14_336, 4_521_984, 4_530_176);
    assertThat(layout.extentsBytes()).isEqualTo(4_653_056);
  }

  @Test
  void anInlineEntryEndsInItsPayloadAndABigEndianTail() {
    long word = InlineCqe.swap(InlineCqe.tail(InlineCqe.stamp(0x010203, 0x7_0405), 64));
    ByteBuffer memory = ByteBuffer.allocate(8).order(ByteOrder.nativeOrder()).putLong(0, word);

    assertThat(memory.order(ByteOrder.BIG_ENDIAN).getLong(0)).isEqualTo(0x00_010203_0405_40_28L);
    assertThat(InlineCqe.payloadAt(0, 64)).isEqualTo(56);
  }
}
