package io.ringway.internal.device.shm;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.internal.ring.RingGeometry;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A change to any of these figures needs a new {@link ControlCodec#VERSION}. */
class SharedLayoutTest {
  private static final LaneShape SHAPE = new LaneShape(new RingGeometry(64, 512, 8, 512), 4 << 20);

  @Test
  void aLaneHeaderKeepsItsOffsets() {
    assertThat(
            List.of(
                Lane.SWITCH,
                Lane.END,
                Lane.BACKLOG_TAIL,
                Lane.BACKLOG_BASE,
                Lane.RESUME_AT,
                Lane.SPACE_ARM))
        .containsExactly(0, 8, 16, 24, 32, 40);
    assertThat(
            List.of(
                Lane.INVITED, Lane.READER_STATE, Lane.URGENT_INLINE, Lane.DATA_ARM, Lane.CANARY))
        .containsExactly(128, 132, 136, 140, 144);
    assertThat(List.of(Lane.BYTES_SENT, Lane.BYTES_READ, Lane.BACKLOG_HEAD, Lane.HEADER_BYTES))
        .containsExactly(256, 384, 392, 512);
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

  @Test
  void aBellKeepsItsOffsets() {
    ByteBuffer memory = ByteBuffer.allocateDirect(32 * 1024).order(ByteOrder.nativeOrder());
    BellBoard board = new BellBoard(memory, 4096);
    int token = 3 * 1024 + 2;
    int bell = 4096 + 2 * 8448;

    assertThat(board.prepareToSleep(token, BellBoard.SLOTS)).isTrue();
    assertThat(memory.getInt(bell)).isEqualTo(token);
    assertThat(board.mark(token, 65 * 64 + 3)).isTrue();
    assertThat(memory.getInt(bell)).isZero();
    assertThat(memory.getLong(bell + 8 + 8)).isEqualTo(1L << 1);
    assertThat(memory.getLong(bell + 256 + 65 * 8)).isEqualTo(1L << 3);
    board.plantCanary();
    assertThat(board.isIntact()).isTrue();
    memory.putLong(4096 + 248, 0);
    assertThat(board.isIntact()).isFalse();
    assertThat(List.of(BellBoard.BYTES, BellBoard.SLOTS, BellBoard.RELAY_TOKEN))
        .containsExactly(1024 * 8448, 65_536, 1024);
  }

  @Test
  void bothEndsDeriveOneName() throws Exception {
    InetSocketAddress server = new InetSocketAddress(InetAddress.getLoopbackAddress(), 80);
    InetSocketAddress client =
        new InetSocketAddress(InetAddress.getAllByName("::ffff:127.0.0.2")[0], 40_000);
    String name = "ringway/1/7f000001:80-7f000002:40000";

    assertThat(RendezvousName.of(server, client)).isEqualTo(new RendezvousName(name, true));
    assertThat(RendezvousName.of(client, server)).isEqualTo(new RendezvousName(name, false));
  }
}
