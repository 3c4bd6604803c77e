package io.ringway.reader.source;

import io.ringway.internal.stats.Proc;
import io.ringway.internal.stats.parser.OpenFolder;
import io.ringway.internal.stats.parser.OpenFolder.Status;
import io.ringway.internal.stats.parser.StatsFolder;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;

/**
 * One search for segments below some folders, which other users may have filled with anything. It
 * follows no link. Limits are per owner, so that one user's flood does not hide another's segments.
 */
final class Walk {
  /** Enough to reach a pod's volumes from the kubelet's folder. */
  static final int MAX_DEPTH = 6;

  static final int MAX_ENTRIES = 16_384;
  static final int MAX_FILES = 1024;

  /** A folder as its parent showed it, and the segments and drafts in it. */
  record Stop(Path path, Status status, int depth, List<Path> files) {
    OpenFolder open() throws IOException {
      OpenFolder folder = OpenFolder.open(path);
      if (!folder.status().key().equals(status.key())) {
        folder.close();
        throw new IOException("it was replaced while it was being read");
      }
      return folder;
    }
  }

  final List<Stop> stops = new ArrayList<>();
  final List<Failure> skipped = new ArrayList<>();

  private final Queue<Stop> waiting = new ArrayDeque<>();
  private final Set<Object> seen = new HashSet<>();
  private final Map<Long, Integer> entriesByOwner = new HashMap<>();
  private final Map<Long, Integer> filesByOwner = new HashMap<>();

  /**
   * @param userFoldersOnly whether the roots hold other things too, as /dev/shm does
   */
  Walk(List<Path> roots, boolean userFoldersOnly) throws Failure {
    for (Path root : roots) {
      try (OpenFolder folder = OpenFolder.open(root)) {
        list(folder, new Stop(root, folder.status(), 0, new ArrayList<>()), userFoldersOnly);
      } catch (NoSuchFileException ignored) {
        // No process has made it yet.
      } catch (IOException e) {
        throw new Failure(root, e);
      }
    }
    for (Stop stop = waiting.poll(); stop != null; stop = waiting.poll()) {
      try (OpenFolder folder = stop.open()) {
        list(folder, stop, false);
      } catch (NoSuchFileException ignored) {
        // It has been removed since its parent was listed.
      } catch (IOException e) {
        skipped.add(new Failure(stop.path(), e));
      }
    }
  }

  private void list(OpenFolder folder, Stop stop, boolean userFoldersOnly) throws IOException {
    if (!seen.add(stop.status().key())) {
      return;
    }
    long owner = stop.status().uid();
    // Others can fill a volume, and that must not use up its owner's share.
    boolean volume = stop.depth() == 0 && stop.status().isWritableByOthers();
    int room = MAX_ENTRIES - (volume ? 0 : entriesByOwner.getOrDefault(owner, 0));
    List<Path> entries = folder.list(room + 1);
    if (entries.size() > room) {
      skip(stop.path(), "uid " + owner + " has more than " + MAX_ENTRIES + " entries");
      entries = entries.subList(0, room);
    }
    entriesByOwner.merge(owner, volume ? 0 : entries.size(), Integer::sum);
    for (Path entry : entries) {
      try {
        if (!userFoldersOnly || StatsFolder.isUserFolder(entry)) {
          add(folder, stop, entry);
        }
      } catch (NoSuchFileException ignored) {
        // Its process has exited since the folder was listed.
      } catch (IOException e) {
        skipped.add(new Failure(entry, e));
      }
    }
    if (!stop.files().isEmpty()) {
      stops.add(stop);
    }
  }

  private void add(OpenFolder folder, Stop stop, Path entry) throws IOException {
    long owner = stop.status().uid();
    if (StatsFolder.isSegment(entry) || StatsFolder.isDraft(entry)) {
      if (stop.status().isWritableByOthers()) {
        long author = folder.status(entry).uid();
        if (author != owner && author != Proc.effectiveUid()) {
          throw new IOException("it is uid " + author + "'s, but not in a folder of that user's");
        }
      }
      int count = filesByOwner.merge(owner, 1, Integer::sum);
      if (count <= MAX_FILES) {
        stop.files().add(entry);
      } else if (count == MAX_FILES + 1) {
        skip(stop.path(), "uid " + owner + " has more than " + MAX_FILES + " segments");
      }
    } else if (folder.attributes(entry).isDirectory()) {
      Status status = folder.status(entry);
      if (stop.depth() == MAX_DEPTH) {
        skip(entry, "it is more than " + MAX_DEPTH + " folders deep");
      } else if (status.isFolder()) {
        waiting.add(new Stop(entry, status, stop.depth() + 1, new ArrayList<>()));
      }
    }
  }

  private void skip(Path path, String why) {
    skipped.add(new Failure(path, new IOException(why)));
  }
}
