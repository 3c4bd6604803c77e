package io.ringway.internal.stats.writer;

import static io.ringway.internal.stats.Samples.socket;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.parser.SegmentFile;
import io.ringway.internal.stats.parser.Snapshot;
import io.ringway.internal.stats.parser.StatsFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReservationTest {
  private static final int SLOTS = 5000;

  @TempDir Path dir;

  @Test
  void fileGrowsAheadOfNeedSoThatOpeningNeverWaits() throws IOException {
    Queue<Runnable> errands = new ArrayDeque<>();
    Stats stats = open(errands::add);
    int ran = 0;
    for (int i = 0; i < SLOTS; i++) {
      socket(stats, Reason.NONE);
      for (; !errands.isEmpty(); ran++) {
        errands.remove().run();
      }
    }
    assertThat(ran).isBetween(1, 16);
    assertThat(published().rows()).hasSize(SLOTS);
  }

  @Test
  void interruptedBurstThatOutrunsTheFileLosesNoRow() throws IOException {
    Stats stats = open(errand -> new Thread(errand).start());
    Thread.currentThread().interrupt();
    openSockets(stats, SLOTS);
    assertThat(Thread.interrupted()).isTrue();
    assertThat(published().rows()).hasSize(SLOTS);
  }

  @Test
  void processThatCanStartNoThreadStillGetsItsRows() throws IOException {
    Executor exhausted =
        errand -> {
          throw new OutOfMemoryError("unable to create native thread");
        };
    openSockets(open(exhausted), 200);
    assertThat(published().rows()).hasSize(200);
  }

  @Test
  void fileThatCannotGrowIsNotTriedForEachSocket() {
    AtomicInteger tries = new AtomicInteger();
    Stats stats =
        open(
            errand -> {
              tries.incrementAndGet();
              errand.run();
            });
    stats.close();
    openSockets(stats, 1000);
    assertThat(tries).hasValueBetween(1, 100);
    assertThat(stats.snapshot().total(Counter.SOCKETS_UNLISTED)).isEqualTo(1000 - 32);
  }

  @Test
  @Tag("slow")
  void fileSystemThatHangsCostsSocketsOnlyTheirRows() {
    Stats stats = open(neverRun -> {});
    openSockets(stats, 1000);
    assertThat(stats.snapshot().rows()).hasSize(32);
    assertThat(stats.snapshot().total(Counter.SOCKETS_OPEN)).isEqualTo(1000);
  }

  private static void openSockets(Stats stats, int count) {
    for (int i = 0; i < count; i++) {
      socket(stats, Reason.NONE);
    }
  }

  private Stats open(Executor fileThreads) {
    return Stats.open(Optional.of(dir), SLOTS, fileThreads, Assertions::fail);
  }

  private Snapshot published() throws IOException {
    return SegmentFile.open(new StatsFolder(dir).files().get(0)).read();
  }
}
