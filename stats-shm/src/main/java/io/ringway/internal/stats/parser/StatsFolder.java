package io.ringway.internal.stats.parser;

import io.ringway.internal.stats.LevelRequest;
import io.ringway.internal.stats.Proc;
import io.ringway.internal.stats.ProcessInfo;
import io.ringway.internal.stats.format.SegmentException;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The folder of one user's segments, each named {@code <pid>-<start millis>.stats}. */
public final class StatsFolder {
  private static final String SUFFIX = ".stats";
  private static final String NAME_PATTERN = "[0-9]{1,18}-[0-9]{1,18}\\.stats";
  private static final String DRAFT_SUFFIX = ".new";
  private static final int FILE_TYPE_BITS = 0170000;
  private static final int FOLDER_TYPE = 0040000;
  private static final int LINK_TYPE = 0120000;
  private static final int WRITABLE_BY_OTHERS = 0022;
  private static final int OPEN_TO_OTHERS = 0077;
  private static final int NAME_ATTEMPTS = 100;

  /** How long a file is left alone when only its silence says that its process is dead. */
  private static final long GRACE_MILLIS = 60_000;

  private final Path path;

  public StatsFolder(Path path) {
    this.path = path;
  }

  public static Path defaultPath() throws IOException {
    return Path.of("/dev/shm", "ringway-" + Proc.effectiveUid());
  }

  /**
   * The pid in the name of one of {@link #files}, which is known even if the file is unreadable.
   */
  public static long pidOf(Path file) {
    String name = String.valueOf(file.getFileName());
    return Long.parseLong(name.substring(0, name.indexOf('-')));
  }

  public Path path() {
    return path;
  }

  /** The files named like segments, oldest first. A missing folder has none. */
  public List<Path> files() throws IOException {
    List<Path> files = filesNamed(NAME_PATTERN);
    files.sort(Comparator.comparingLong(StatsFolder::startMillisOf));
    return files;
  }

  private List<Path> filesNamed(String pattern) throws IOException {
    List<Path> files = new ArrayList<>();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(path)) {
      for (Path entry : entries) {
        if (String.valueOf(entry.getFileName()).matches(pattern)) {
          files.add(entry);
        }
      }
    } catch (NoSuchFileException noProcessYet) {
      return files;
    } catch (DirectoryIteratorException e) {
      throw new IOException(e.getMessage(), e);
    }
    return files;
  }

  /** Removes dead processes' files but for the newest {@code keep}, and returns what it removed. */
  public List<Path> removeDead(int keep) throws IOException {
    List<Path> dead = new ArrayList<>(files());
    if (dead.size() > keep) { // Telling the dead from the living is slow in a JVM that is starting.
      dead.removeIf(file -> !isDead(file));
    }
    List<Path> removed = new ArrayList<>();
    for (Path file : dead.subList(0, Math.max(0, dead.size() - keep))) {
      new LevelRequest(file).remove();
      if (Files.deleteIfExists(file)) {
        removed.add(file);
      }
    }
    for (Path draft : filesNamed(NAME_PATTERN + Pattern.quote(DRAFT_SUFFIX))) {
      if (isAbandoned(draft) && Files.deleteIfExists(draft)) {
        removed.add(draft);
      }
    }
    return removed;
  }

  /**
   * Creates an empty file that only this user can open, and the folder if need be. Readers pass it
   * over until it is {@linkplain #publish published}, and it reserves the name that it then gets.
   */
  public Path createDraft(ProcessInfo process) throws IOException {
    if (!Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
      Files.createDirectories(
          path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }
    requirePrivate();
    for (int attempt = 0; ; attempt++) {
      // Containers that share the folder may share a pid too.
      String name = process.pid() + "-" + (process.startMillis() + attempt) + SUFFIX;
      try {
        Path draft =
            Files.createFile(
                path.resolve(name + DRAFT_SUFFIX),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        if (!Files.exists(path.resolve(name), LinkOption.NOFOLLOW_LINKS)) {
          return draft;
        }
        Files.delete(draft);
        throw new FileAlreadyExistsException(path.resolve(name).toString());
      } catch (FileAlreadyExistsException taken) {
        if (attempt == NAME_ATTEMPTS) {
          throw taken;
        }
      }
    }
  }

  /** Gives a draft its segment's name, and returns that. */
  public static Path publish(Path draft) throws IOException {
    String name = String.valueOf(draft.getFileName());
    return Files.move(
        draft, draft.resolveSibling(name.substring(0, name.length() - DRAFT_SUFFIX.length())));
  }

  private void requirePrivate() throws IOException {
    Map<String, Object> status =
        Files.readAttributes(path, "unix:mode,uid", LinkOption.NOFOLLOW_LINKS);
    int mode = (Integer) status.getOrDefault("mode", 0);
    long owner = Integer.toUnsignedLong((Integer) status.getOrDefault("uid", -1));
    if ((mode & FILE_TYPE_BITS) == LINK_TYPE) {
      throw new IOException("it is a symbolic link");
    } else if ((mode & FILE_TYPE_BITS) != FOLDER_TYPE) {
      throw new IOException("it is not a folder");
    } else if (owner != Proc.effectiveUid()) {
      throw new IOException("it belongs to another user, uid " + owner);
    } else if ((mode & WRITABLE_BY_OTHERS) != 0) {
      throw new IOException("other users can write to it; its mode should be 0700");
    } else if ((mode & OPEN_TO_OTHERS) != 0 && path.equals(defaultPath())) {
      // A folder that the user chose may serve other purposes, so only our own is changed.
      Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx------"));
    }
  }

  private static long startMillisOf(Path file) {
    String name = String.valueOf(file.getFileName());
    return Long.parseLong(name.substring(name.indexOf('-') + 1, name.length() - SUFFIX.length()));
  }

  private static boolean isDead(Path file) {
    long longAgo = System.currentTimeMillis() - GRACE_MILLIS;
    try {
      ProcessInfo process = SegmentFile.open(file).process();
      return !process.isLive()
          && (process.exited()
              || process.sharesPidNamespace()
              || process.heartbeatMillis() < longAgo);
    } catch (SegmentException unfinishedDamagedOrNewer) {
      return isAbandoned(file);
    } catch (IOException unreadable) {
      return false;
    }
  }

  private static boolean isAbandoned(Path file) {
    return Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)
        && file.toFile().lastModified() < System.currentTimeMillis() - GRACE_MILLIS
        && ProcessHandle.of(pidOf(file)).isEmpty();
  }
}
