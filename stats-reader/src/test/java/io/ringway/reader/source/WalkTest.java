package io.ringway.reader.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.ringway.internal.stats.parser.OpenFolder;
import io.ringway.reader.source.Walk.Stop;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WalkTest {
  @TempDir Path dir;
  @TempDir Path elsewhere;

  @Test
  void stopsAtItsDepthAndSaysSo() throws Exception {
    Path deepest = dir.resolve("d/".repeat(Walk.MAX_DEPTH));
    Path beyond = Files.createDirectories(deepest.resolve("d"));
    Files.createFile(deepest.resolve("1-1.stats"));
    Files.createFile(beyond.resolve("1-1.stats"));
    Walk walk = new Walk(List.of(dir), false);
    assertThat(walk.stops).extracting(Stop::path).containsExactly(deepest);
    assertThat(walk.skipped)
        .extracting(Failure::getMessage)
        .containsExactly(beyond + ": it is more than 6 folders deep");
  }

  @Test
  void floodIsCutShortAndNamed() throws Exception {
    Path first = Files.createFile(dir.resolve("1-0.stats"));
    for (int i = 1; i <= Walk.MAX_ENTRIES; i++) {
      Files.createLink(dir.resolve("1-" + i + ".stats"), first);
    }
    Walk walk = new Walk(List.of(dir), false);
    assertThat(walk.stops.get(0).files()).hasSize(Walk.MAX_FILES);
    assertThat(walk.skipped.toString()).contains("16384 entries", "1024 segments");
  }

  @Test
  void folderSwappedForALinkOrAFifoIsRefused() throws Exception {
    Path folder = Files.createDirectory(dir.resolve("user"));
    Files.createFile(folder.resolve("1-1.stats"));
    Stop stop = new Walk(List.of(dir), false).stops.get(0);
    Files.move(folder, dir.resolve("moved"));
    Files.createSymbolicLink(folder, elsewhere);
    assertThatIOException().isThrownBy(stop::open).withMessageContaining("replaced");
    Files.delete(folder);
    assertThat(new ProcessBuilder("mkfifo", folder.toString()).start().waitFor()).isZero();
    assertThatIOException().isThrownBy(stop::open);
  }

  @Test
  void removalStaysInTheFolderThatWasOpened() throws Exception {
    Path folder = Files.createDirectory(dir.resolve("user"));
    Path file = Files.createFile(folder.resolve("1-1.stats"));
    Path bystander = Files.createFile(elsewhere.resolve("1-1.stats"));
    try (OpenFolder open = OpenFolder.open(folder)) {
      Path moved = Files.move(folder, dir.resolve("moved"));
      Files.createSymbolicLink(folder, elsewhere);
      assertThat(open.delete(file)).isTrue();
      assertThat(moved).isEmptyDirectory();
    }
    assertThat(bystander).exists();
  }
}
