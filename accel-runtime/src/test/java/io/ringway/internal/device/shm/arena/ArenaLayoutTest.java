package io.ringway.internal.device.shm.arena;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.internal.ring.RingGeometry;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A change to any of these figures needs a new protocol version. */
class ArenaLayoutTest {
  private static final LaneShape SHAPE = new LaneShape(new RingGeometry(64, 512, 8, 512), 4 << 20);

  @Test
  void theBaseKeepsItsOffsets() {
    assertThat(List.of(ArenaLayout.OFFER_TABLES, ArenaLayout.LET_GO_WORDS, ArenaLayout.BASE_BYTES))
        .containsExactly(34_340_864, 34_406_400, 34_930_688);
  }

  @Test
  void sevenSegmentsCoverEverySlotAndStartOnThePagesOfAnyHost() {
    ArenaLayout layout = new ArenaLayout(SHAPE, SHAPE);

    assertThat(IntStream.rangeClosed(0, ArenaLayout.SEGMENTS).map(ArenaLayout::firstSlotOf))
        .containsExactly(0, 32, 128, 512, 2048, 8192, 32_768, 65_536);
    assertThat(IntStream.of(0, 31, 32, 65_535).map(ArenaLayout::segmentOf))
        .containsExactly(0, 0, 1, 6);
    assertThat(IntStream.range(0, ArenaLayout.SEGMENTS))
        .allMatch(segment -> layout.offsetOf(segment) % 65_536 == 0);
    assertThat(layout.fileBytes()).isEqualTo(34_930_688 + 65_536L * (4096 + 2 * 4_521_984));
  }
}
