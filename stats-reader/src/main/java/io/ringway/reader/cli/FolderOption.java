package io.ringway.reader.cli;

import io.ringway.internal.config.InvalidSettingException;
import io.ringway.internal.config.Setting;
import io.ringway.internal.config.Settings;
import io.ringway.internal.stats.parser.SegmentFile;
import io.ringway.internal.stats.parser.StatsFolder;
import io.ringway.reader.source.Contents;
import io.ringway.reader.source.Failure;
import io.ringway.reader.source.Found;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code --dir}, and what is in that folder. */
final class FolderOption {
  @Option(
      names = "--dir",
      paramLabel = "FOLDER",
      description =
          "The folder of segments. Default: the setting ringway.stats.dir (a property, RINGWAY_STATS_DIR, or a line in the file that RINGWAY_CONFIG names), else /dev/shm/ringway-<uid>.")
  private @Nullable Path dir;

  StatsFolder folder() throws Failure {
    if (dir != null) {
      return new StatsFolder(dir);
    }
    try {
      Path named = Settings.loadOnly(Setting.STATS_DIR).orElse(null);
      return new StatsFolder(named != null ? named : StatsFolder.defaultPath());
    } catch (InvalidSettingException e) {
      throw new Failure(String.valueOf(e.getMessage()));
    } catch (IOException e) {
      throw new Failure(Path.of("/proc/self/status"), e);
    }
  }

  Contents read(Predicate<Path> wanted) throws Failure {
    Contents contents = new Contents(new ArrayList<>(), new ArrayList<>());
    for (Path file : files().stream().filter(wanted).toList()) {
      try {
        contents.found().add(Found.of(SegmentFile.open(file)));
      } catch (NoSuchFileException ignored) {
        // Its process has exited since the folder was listed.
      } catch (IOException e) {
        contents.failures().add(new Failure(file, e));
      }
    }
    return contents;
  }

  private List<Path> files() throws Failure {
    StatsFolder folder = folder();
    try {
      return folder.files();
    } catch (IOException e) {
      throw new Failure(folder.path(), e);
    }
  }
}
