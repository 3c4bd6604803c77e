package io.ringway.reader.source;

import static java.util.stream.Collectors.joining;

import io.ringway.internal.stats.Proc;
import io.ringway.internal.stats.parser.OpenFolder;
import io.ringway.internal.stats.parser.SegmentFile;
import io.ringway.internal.stats.parser.StatsFolder;
import io.ringway.reader.source.Walk.Stop;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** The folders in which a command looks for segments, with their subfolders. */
public final class Folders {
  private static final Path SHARED_MEMORY = Path.of("/dev/shm");

  private final List<Path> roots;
  private final boolean userFoldersOnly;
  private final boolean ownFolderOnly;

  private Folders(List<Path> roots, boolean userFoldersOnly, boolean ownFolderOnly) {
    this.roots = roots;
    this.userFoldersOnly = userFoldersOnly;
    this.ownFolderOnly = ownFolderOnly;
  }

  public static Folders named(List<Path> roots) {
    return new Folders(roots, false, false);
  }

  /** This user's default folder, or for root those of all users. */
  public static Folders byDefault() throws IOException {
    return Proc.effectiveUid() == 0
        ? new Folders(List.of(SHARED_MEMORY), true, false)
        : new Folders(List.of(StatsFolder.defaultPath()), false, true);
  }

  /** A hint, if this is one user's default folder and others have theirs beside it. */
  public Optional<String> otherUsers() {
    if (!ownFolderOnly) {
      return Optional.empty();
    }
    try (OpenFolder parent = OpenFolder.open(SHARED_MEMORY)) {
      return parent.list(Walk.MAX_ENTRIES).stream()
          .filter(entry -> StatsFolder.isUserFolder(entry) && !roots.contains(entry))
          .findAny()
          .map(any -> "other users have run Ringway here too: use sudo to reach their processes");
    } catch (IOException unknown) {
      return Optional.empty();
    }
  }

  public Contents read() throws Failure {
    Walk walk = new Walk(roots, userFoldersOnly);
    Contents all = new Contents(new ArrayList<>(), new ArrayList<>(), walk.skipped);
    ProcessTable processes = new ProcessTable();
    for (Stop stop : walk.stops) {
      try {
        Contents some = Deadline.FOR_FILES.call(stop.status().uid(), () -> read(stop, processes));
        all.found().addAll(some.found());
        all.failures().addAll(some.failures());
      } catch (NoSuchFileException ignored) {
        // It has been removed since it was listed.
      } catch (IOException e) {
        all.skipped().add(new Failure(stop.path(), e));
      }
    }
    all.found()
        .sort(Comparator.comparingLong(found -> StatsFolder.startMillisOf(found.file().path())));
    return all;
  }

  private static Contents read(Stop stop, ProcessTable processes) throws IOException {
    Contents contents = new Contents(new ArrayList<>(), new ArrayList<>());
    List<Path> files =
        stop.files().stream()
            .filter(StatsFolder::isSegment)
            .sorted(Comparator.comparingLong(StatsFolder::startMillisOf))
            .toList();
    try (OpenFolder folder = stop.open()) {
      for (Path file : files) {
        try {
          contents.found().add(Found.of(SegmentFile.open(folder, file), processes));
        } catch (NoSuchFileException ignored) {
          // Its process has exited since the folder was listed.
        } catch (IOException e) {
          contents.failures().add(new Failure(file, e));
        }
      }
    }
    return contents;
  }

  /** Removes the files of dead processes. One folder's failure does not stop the others. */
  public Contents clean(Consumer<Path> removed) throws Failure {
    Walk walk = new Walk(roots, userFoldersOnly);
    List<Failure> failures = new ArrayList<>();
    for (Stop stop : walk.stops) {
      try {
        Deadline.FOR_FILES.call(stop.status().uid(), () -> clean(stop)).forEach(removed);
      } catch (IOException e) {
        failures.add(new Failure(stop.path(), e));
      }
    }
    return new Contents(List.of(), failures, walk.skipped);
  }

  private static List<Path> clean(Stop stop) throws IOException {
    try (OpenFolder folder = stop.open()) {
      return StatsFolder.removeDead(folder, stop.files(), 0);
    }
  }

  @Override
  public String toString() {
    return roots.stream()
        .map(root -> root + (userFoldersOnly ? "/ringway-*" : ""))
        .collect(joining(", "));
  }
}
