package io.ringway.reader.cli;

import static java.util.stream.Collectors.joining;

import io.ringway.internal.stats.parser.SegmentFile;
import io.ringway.internal.stats.parser.StatsFolder;
import io.ringway.reader.source.Contents;
import io.ringway.reader.source.Failure;
import io.ringway.reader.source.Found;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that choose one process. */
final class ProcessOptions {
  @Mixin private FolderOption folder = new FolderOption();

  @Option(
      names = {"-p", "--pid"},
      paramLabel = "PID",
      description = "The process. Default: the only live one.")
  private @Nullable Long pid;

  @Option(
      names = "--name",
      paramLabel = "TEXT",
      description = "The process whose main class or jar is, or else contains, this text.")
  private @Nullable String name;

  @Option(
      names = "--file",
      paramLabel = "FILE",
      description = "A segment's file, in place of --dir, --pid and --name.")
  private @Nullable Path file;

  /** The process, if it was chosen by its pid alone. */
  Optional<Long> barePid() {
    return file == null && name == null ? Optional.ofNullable(pid) : Optional.empty();
  }

  Found choose() throws Failure {
    if (file != null) {
      try {
        return Found.of(SegmentFile.open(file));
      } catch (IOException e) {
        throw new Failure(file, e);
      }
    }
    Contents contents = folder.read(path -> pid == null || StatsFolder.pidOf(path) == pid);
    List<Found> named = contents.found().stream().filter(this::nameContainsText).toList();
    List<Found> live = preferExactName(named.stream().filter(Found::live).toList());
    if (live.size() == 1) {
      return live.get(0);
    } else if (live.size() > 1) {
      throw new Failure(
          "several processes are live: "
              + titles(live)
              + "; choose one with "
              + (pid == null ? "--pid" : "--file"));
    } else if (!contents.failures().isEmpty() && (name == null || named.isEmpty())) {
      throw contents.failures().get(contents.failures().size() - 1);
    } else if (named.isEmpty()) {
      throw new Failure(nothingFound());
    } else if (pid == null && name == null) {
      throw new Failure(
          "no live process in "
              + folder.folder().path()
              + "; --pid reads a dead one: "
              + titles(named));
    }
    List<Found> dead = preferExactName(named);
    return dead.get(dead.size() - 1);
  }

  private boolean nameContainsText(Found found) {
    return name == null
        || found.process().name().toLowerCase(Locale.ROOT).contains(name.toLowerCase(Locale.ROOT));
  }

  private List<Found> preferExactName(List<Found> candidates) {
    List<Found> exact =
        candidates.stream()
            .filter(
                found ->
                    found.process().name().equals(name)
                        || found.process().name().endsWith("." + name))
            .toList();
    return name == null || exact.isEmpty() ? candidates : exact;
  }

  private String nothingFound() throws Failure {
    return "no stats segment"
        + (pid == null ? "" : " for pid " + pid)
        + (name == null ? "" : " named '" + name + "'")
        + " in "
        + folder.folder().path()
        + ": the process has exited, runs without Ringway or with ringway.stats=off, uses another folder (--dir), or has opened no socket that Ringway carries (see explain --pid)";
  }

  private static String titles(List<Found> processes) {
    return processes.stream().map(Found::title).collect(joining(", "));
  }
}
