package io.ringway.internal.trace;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.internal.stats.format.ErrorEntry;
import io.ringway.internal.stats.format.Source;
import io.ringway.internal.stats.parser.SegmentFile;
import io.ringway.internal.stats.parser.StatsFolder;
import io.ringway.internal.stats.writer.Stats;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ErrorsTest implements Output {
  private static final int FLOOD = 500;

  @TempDir Path folder;
  private Errors errors;

  @Override
  public void warn(String message) {}

  @Override
  public void trace(String line) {}

  @BeforeEach
  void publish() {
    Stats stats = Stats.open(Optional.of(folder), 1, System.err::println);
    errors = new Errors(stats, this);
  }

  @Test
  void aFloodOfRefusalsPushesOutOnlyRefusals() throws IOException {
    flood("early", System.nanoTime());
    errors.report(null, "first", Source.UNKNOWN, "", null);
    flood("late", System.nanoTime());
    assertThat(syndromes()).hasSize(64).startsWith("first", "late").endsWith("late");

    errors.report(null, "second", Source.UNKNOWN, "", null);
    flood("last", System.nanoTime());
    assertThat(syndromes()).hasSize(64).startsWith("second", "last");
  }

  @Test
  void anOldReportGivesWayToRefusals() throws IOException {
    errors.report(null, "old", Source.UNKNOWN, "", null);
    flood("refused", System.nanoTime() + Errors.SHELTER_NANOS);
    assertThat(syndromes()).containsOnly("refused");
  }

  private void flood(String syndrome, long nowNanos) {
    for (int i = 0; i < FLOOD; i++) {
      errors.note(null, syndrome, Source.UNKNOWN, "", nowNanos);
    }
  }

  private List<String> syndromes() throws IOException {
    Path file = new StatsFolder(folder).files().get(0);
    return SegmentFile.open(file).errors().stream().map(ErrorEntry::syndrome).toList();
  }
}
