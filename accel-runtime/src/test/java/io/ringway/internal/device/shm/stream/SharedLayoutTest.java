package io.ringway.internal.device.shm.stream;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.internal.device.shm.session.LaneShape;
import io.ringway.internal.ring.RingGeometry;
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
                Lane.STAYS_ON_KERNEL))
        .containsExactly(0, 8, 16, 24, 32, 40, 44, 48, 52);
    assertThat(
            List.of(
                Lane.INVITATIONS,
                Lane.READER_STATE,
                Lane.URGENT_INLINE,
                Lane.DATA_ARM,
                Lane.CANARY,
                Lane.RECEIVE_BUFFER,
                Lane.IN_KERNEL_READ))
        .containsExactly(128, 132, 136, 140, 144, 152, 156);
    assertThat(
            List.of(
                Lane.BYTES_SENT,
                Lane.BYTES_READ,
                Lane.BACKLOG_HEAD,
                Lane.KERNEL_BYTES_READ,
                Lane.HEADER_BYTES))
        .containsExactly(256, 384, 392, 400, 512);
    assertThat(List.of(Lane.OPEN, Lane.CLOSED, Lane.RESET, Lane.BROKEN, Lane.STATE_BITS))
        .containsExactly(0, 1, 2, 3, 2);
  }

  @Test
  void theLeaderReadsTheFirstLaneAndTheFollowerTheSecond() {
    LaneShape small = new LaneShape(RingGeometry.regular(256, 4, 8), 64 << 10);
    LinkMemory.Plan leader = LinkMemory.Plan.of(true, SHAPE, small);
    Lane first = leader.inbound();

    assertThat(List.of(first.start(), first.ring().start(), first.backlogOffset(), first.end()))
        .containsExactly(0, 512, 299_008, 4_493_312);
    assertThat(leader.outbound()).isEqualTo(new Lane(4_493_312, small));
    assertThat(leader.bytes()).isEqualTo(4_567_040);
    assertThat(LinkMemory.Plan.of(false, small, SHAPE))
        .isEqualTo(new LinkMemory.Plan(leader.outbound(), first));
  }
}
