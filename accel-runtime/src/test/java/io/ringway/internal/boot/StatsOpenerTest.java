package io.ringway.internal.boot;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.internal.config.Settings;
import io.ringway.internal.stats.writer.Stats;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StatsOpenerTest {
  @TempDir Path folder;

  @Test
  @Tag("slow")
  void folderThatHangsCostsOneLineAndLeavesNoFile() {
    List<Runnable> stuck = new ArrayList<>();
    List<String> warnings = new ArrayList<>();
    Settings settings = Settings.of(Map.of("ringway.stats.dir", folder.toString()));

    Stats stats = StatsOpener.open(settings, stuck::add, warnings::add);
    stats.openSelector();
    stuck.get(0).run();

    assertThat(stats.snapshot().rows()).hasSize(1);
    assertThat(warnings).singleElement().asString().contains("ringway.stats.dir");
    assertThat(folder).isEmptyDirectory();
  }
}
