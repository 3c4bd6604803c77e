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
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that choose one process. */
final class ProcessOptions {
  private static final int HOST_NAMES_SHOWN = 3;

  @Mixin private FolderOption folder = new FolderOption();

  @Option(
      names = {"-p", "--pid"},
      paramLabel = "PID",
      description = "The process, by its pid here or in its container. Default: the only live one.")
  private @Nullable Long pid;

  @Option(
      names = "--name",
      paramLabel = "TEXT",
      description = "The process whose main class or jar is, or else contains, this text.")
  private @Nullable String name;

  @Option(
      names = "--container",
      paramLabel = "NAME",
      description = "Only processes with this host name, or this number of a pid namespace.")
  private @Nullable String container;

  @Option(
      names = "--file",
      paramLabel = "FILE",
      description = "A segment's file, in place of --dir, --pid, --name and --container.")
  private @Nullable Path file;

  /** The process, if it was chosen by its pid alone. */
  Optional<Long> barePid() {
    return file == null && name == null && container == null
        ? Optional.ofNullable(pid)
        : Optional.empty();
  }

  /** The live processes in the folders, or none if those cannot be read. */
  List<Found> neighbours() {
    try {
      return folder.read().found().stream().filter(Found::live).toList();
    } catch (Failure unreadable) {
      return List.of();
    }
  }

  /** Whether an option names one process, and not just where to look. */
  boolean namesOne() {
    return pid != null || file != null;
  }

  /** Every live process that the options describe, and what could not be read. */
  Contents chooseAll() throws Failure {
    Contents contents = folder.read();
    List<Found> live = described(contents).stream().filter(Found::live).toList();
    if (live.isEmpty() && contents.failures().isEmpty()) {
      throw new Failure(
          "no live process" + description() + " in " + folder.folders() + outOfSight(contents));
    }
    return new Contents(live, contents.failures(), contents.skipped());
  }

  Optional<String> otherUsers() throws Failure {
    return folder.folders().otherUsers();
  }

  Found choose() throws Failure {
    return choose("");
  }

  /** The alternative follows the advice to choose one of several. */
  Found choose(String alternative) throws Failure {
    if (file != null) {
      try {
        return Found.of(SegmentFile.open(file));
      } catch (IOException e) {
        throw new Failure(file, e);
      }
    }
    Contents contents = folder.read();
    List<Failure> failures = contents.failures().stream().filter(this::mayHavePid).toList();
    List<Found> named = described(contents);
    List<Found> live = preferExactName(named.stream().filter(Found::live).toList());
    boolean described = name != null || container != null;
    if (live.size() == 1) {
      return live.get(0);
    } else if (live.size() > 1) {
      throw new Failure(
          "several processes are live: "
              + titles(live)
              + "; choose one with "
              + options(live)
              + alternative);
    } else if (!failures.isEmpty() && (!described || named.isEmpty())) {
      throw failures.get(failures.size() - 1);
    } else if (named.isEmpty()) {
      throw new Failure(nothingFound() + outOfSight(contents));
    } else if (pid == null && !described) {
      throw new Failure(
          "no live process in " + folder.folders() + "; --pid reads a dead one: " + titles(named));
    }
    List<Found> dead = preferExactName(named);
    return dead.get(dead.size() - 1);
  }

  /** Every live process that the options fit, and the files and folders that could not be read. */
  Contents everyLive() throws Failure {
    if (file != null) {
      return new Contents(Stream.of(choose()).filter(Found::live).toList(), List.of());
    }
    Contents contents = folder.read();
    List<Found> live = described(contents).stream().filter(Found::live).toList();
    return new Contents(preferExactName(live), contents.failures(), contents.skipped());
  }

  private List<Found> described(Contents contents) {
    return withPid(
        contents.found().stream()
            .filter(found -> container == null || found.isIn(container))
            .filter(this::nameContainsText)
            .toList());
  }

  /** A pid here names one process, so it goes before the same number in a container. */
  private List<Found> withPid(List<Found> all) {
    if (pid == null) {
      return all;
    }
    long wanted = pid;
    List<Found> here =
        all.stream().filter(found -> found.hostPid().equals(OptionalLong.of(wanted))).toList();
    return here.isEmpty()
        ? all.stream().filter(found -> found.process().pid() == wanted).toList()
        : here;
  }

  private boolean mayHavePid(Failure failure) {
    return pid == null || failure.file().map(StatsFolder::pidOf).equals(Optional.of(pid));
  }

  private String options(List<Found> several) {
    if (several.stream().anyMatch(Found::isInContainer)) {
      return "--container, --pid or --file";
    }
    return pid == null ? "--pid" : "--file";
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
        + description()
        + " in "
        + folder.folders()
        + ": the process has exited, runs without Ringway or with ringway.stats=off, uses another folder (--dir), or has opened no socket that Ringway carries (see explain --pid)";
  }

  /** Part of a host name, such as a pod's without its suffix, chooses nothing but gets a hint. */
  private Optional<String> wholeHostNames(Contents contents) {
    String part = container;
    if (part == null || contents.found().stream().anyMatch(found -> found.isIn(part))) {
      return Optional.empty();
    }
    String names =
        contents.found().stream()
            .filter(Found::live)
            .map(Found::hostName)
            .filter(hostName -> hostName.contains(part))
            .distinct()
            .sorted()
            .limit(HOST_NAMES_SHOWN)
            .collect(joining(", "));
    return names.isEmpty()
        ? Optional.empty()
        : Optional.of("--container takes a whole host name, such as " + names);
  }

  /** Where a process that was not found may yet be. */
  private String outOfSight(Contents contents) throws Failure {
    return Stream.of(wholeHostNames(contents), FolderOption.skipped(contents), otherUsers())
        .flatMap(Optional::stream)
        .map(line -> "; " + line)
        .collect(joining());
  }

  private String description() {
    return (pid == null ? "" : " for pid " + pid)
        + (name == null ? "" : " named '" + name + "'")
        + (container == null ? "" : " of container '" + container + "'");
  }

  private static String titles(List<Found> processes) {
    return processes.stream().map(Found::title).collect(joining(", "));
  }
}
