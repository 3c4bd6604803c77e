package io.ringway.internal.device.shm.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringway.internal.device.shm.arena.Arena;
import io.ringway.internal.device.shm.arena.ArenaLayout;
import io.ringway.internal.device.shm.arena.LaneShape;
import io.ringway.internal.device.shm.arena.Place;
import io.ringway.internal.os.Linux;
import io.ringway.internal.ring.RingGeometry;
import io.ringway.internal.service.MemoryBudget;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.writer.Stats;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Both processes' views of one real arena. */
class SlotsTest {
  private static final LaneShape SHAPE = new LaneShape(RingGeometry.regular(256, 4, 8), 64 << 10);

  private final Stats stats = Stats.inMemory(1);
  private Arena leadersArena;
  private Arena followersArena;
  private Slots leader;
  private Slots follower;

  @BeforeEach
  void share() throws IOException {
    Linux linux = Linux.load();
    ArenaLayout layout = new ArenaLayout(SHAPE, SHAPE);
    int fd = linux.createSealedMemory("slots-test", layout.fileBytes());
    leadersArena = new Arena(linux, fd, layout, true);
    followersArena = new Arena(linux, fd, layout, false);
    linux.close(fd);
    MemoryBudget budget = new MemoryBudget(64 << 20, stats);
    leader = new Slots(leadersArena, budget);
    follower = new Slots(followersArena, budget);
  }

  @AfterEach
  void unmap() {
    leadersArena.unmap();
    followersArena.unmap();
  }

  private Place join(Place chosen) throws IOException {
    Place place = followersArena.placeOf(chosen.slot(), chosen.generation());
    follower.join(place);
    return place;
  }

  @Test
  void eachProcessChoosesFromItsOwnHalf() throws IOException {
    assertThat(List.of(leader.take(), follower.take(), leader.take(), follower.take()))
        .containsExactly(0, 1, 2, 3);
    assertThatThrownBy(() -> follower.join(followersArena.placeOf(5, 1)))
        .isInstanceOf(RefusedException.class);
  }

  @Test
  void aSlotIsReusedOnlyOnceBothHaveLetGoAndIsThenBlank() throws IOException {
    Place chosen = leader.choose(11);
    Place joined = join(chosen);
    joined.pages().buffer().putLong(joined.page() + 4088, -1);
    joined.extents().buffer().putLong(70_000, -1);

    leader.letGo(chosen);
    leader.reclaim();
    assertThat(leader.choose(12).slot()).isNotEqualTo(chosen.slot());
    assertThat(joined.extents().buffer().getLong(70_000)).isEqualTo(-1);

    follower.letGo(joined);
    leader.reclaim();
    Place next = leader.choose(13);
    assertThat(next.slot()).isEqualTo(chosen.slot());
    assertThat(next.pages().buffer().getLong(next.page() + 4088)).isZero();
    assertThat(next.extents().buffer().getLong(70_000)).isZero();
    assertThat(stats.total(Counter.POOL_IN_USE)).isEqualTo(2 * 4096);
  }

  @Test
  void lettingGoOfOneGenerationDoesNotFreeTheNext() throws IOException {
    Place first = leader.choose(11);
    follower.letGo(join(first));
    leader.letGo(first);
    Place second = leader.choose(12);
    assertThat(second.slot()).isEqualTo(first.slot());
    join(second);

    leader.letGo(second);

    assertThat(leader.choose(13).slot()).isNotEqualTo(second.slot());
  }

  @Test
  void aDeadPeerHoldsNothing() throws IOException {
    Place chosen = leader.choose(11);
    join(chosen);
    leader.letGo(chosen);

    leader.end(SlotOwner::onPeerDied);
    leader.release();

    assertThat(stats.total(Counter.POOL_IN_USE)).isZero();
    assertThat(leader.isFinished()).isTrue();
    assertThat(mappings()).isEqualTo(2);
  }

  @Test
  void tenThousandLinksTakeSevenMappings() throws IOException {
    for (int i = 0; i < 10_000; i++) {
      leader.choose(i);
    }

    assertThat(mappings()).as("beside the follower's base").isBetween(2L, 1 + 7L);
  }

  private static long mappings() throws IOException {
    return Files.readAllLines(Path.of("/proc/self/maps")).stream()
        .filter(line -> line.contains("memfd:slots-test"))
        .count();
  }
}
