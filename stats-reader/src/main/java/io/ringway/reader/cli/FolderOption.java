package io.ringway.reader.cli;

import io.ringway.internal.config.InvalidSettingException;
import io.ringway.internal.config.Setting;
import io.ringway.internal.config.Settings;
import io.ringway.reader.source.Contents;
import io.ringway.reader.source.Failure;
import io.ringway.reader.source.Folders;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Option;

/** {@code --dir}, and what is in those folders. */
final class FolderOption {
  @Option(
      names = "--dir",
      paramLabel = "FOLDER",
      description =
          "A folder of segments, with its subfolders; may be repeated. Default: the setting ringway.stats.dir (a property, RINGWAY_STATS_DIR, or a line in the file that RINGWAY_CONFIG names), else /dev/shm/ringway-<uid>, and for root every user's.")
  private List<Path> dirs = new ArrayList<>();

  /** One line, however many there are: a hostile tree could have thousands. */
  static Optional<String> skipped(Contents contents) {
    int count = contents.skipped().size();
    return contents.skipped().stream()
        .findFirst()
        .map(
            first ->
                "passed over "
                    + first.getMessage()
                    + (count > 1 ? " (and " + (count - 1) + " more)" : ""));
  }

  Folders folders() throws Failure {
    if (!dirs.isEmpty()) {
      return Folders.named(dirs);
    }
    try {
      Path named = Settings.loadOnly(Setting.STATS_DIR).orElse(null);
      return named != null ? Folders.named(List.of(named)) : Folders.byDefault();
    } catch (InvalidSettingException e) {
      throw new Failure(String.valueOf(e.getMessage()));
    } catch (IOException e) {
      throw new Failure(Path.of("/proc/self/status"), e);
    }
  }

  Contents read() throws Failure {
    return folders().read();
  }
}
