package io.ringway.internal.stats.parser;

import io.ringway.internal.stats.OwnerRequest;
import io.ringway.internal.stats.Proc;
import io.ringway.internal.stats.ProcessInfo;
import io.ringway.internal.stats.Text;
import io.ringway.internal.stats.format.SegmentException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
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
  private static final int STICKY = 01000;
  private static final String USER_PREFIX = "ringway-";
  private static final int MAX_ENTRIES = 1 << 16;
  private static final int NAME_ATTEMPTS = 100;

  /** How long a file is left alone when only its silence says that its process is dead. */
  private static final long GRACE_MILLIS = 60_000;

  private final Path path;

  public StatsFolder(Path path) {
    this.path = path;
  }

  public static Path defaultPath() throws IOException {
    return Path.of("/dev/shm", USER_PREFIX + Proc.effectiveUid());
  }

  /**
   * Makes or checks the folder that this user publishes in: {@code path} itself if it is private,
   * and a subfolder of the user's own if it is a volume that several share.
   */
  public static StatsFolder forWriting(Path path) throws IOException {
    long user = Proc.effectiveUid();
    Map<String, Object> status = makeIfMissing(path);
    if (!isVolume(path, status, user)) {
      requirePrivate(path, status, user);
      return new StatsFolder(path);
    }
    Path own = path.resolve(USER_PREFIX + user);
    try {
      requirePrivate(own, makeIfMissing(own), user);
    } catch (AccessDeniedException e) {
      throw new IOException(
          "it belongs to another user, uid 0, and lets this one make no folder; a shared volume's mode should be 1777",
          e);
    } catch (IOException e) {
      throw new IOException(own.getFileName() + ": " + Text.cause(e), e);
    }
    return new StatsFolder(own);
  }

  /** Whether this is the name that a user's folder has in a volume. */
  public static boolean isUserFolder(Path entry) {
    return String.valueOf(entry.getFileName()).matches(USER_PREFIX + "[0-9]{1,10}");
  }

  public static boolean isSegment(Path entry) {
    return String.valueOf(entry.getFileName()).matches(NAME_PATTERN);
  }

  public static boolean isDraft(Path entry) {
    return String.valueOf(entry.getFileName()).matches(NAME_PATTERN + Pattern.quote(DRAFT_SUFFIX));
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
    try (OpenFolder folder = OpenFolder.open(path)) {
      return segments(folder.list(MAX_ENTRIES));
    } catch (NoSuchFileException noProcessYet) {
      return new ArrayList<>();
    }
  }

  /** Removes dead processes' files but for the newest {@code keep}, and returns what it removed. */
  public List<Path> removeDead(int keep) throws IOException {
    try (OpenFolder folder = OpenFolder.open(path)) {
      return removeDead(folder, folder.list(MAX_ENTRIES), keep);
    } catch (NoSuchFileException noProcessYet) {
      return List.of();
    }
  }

  /** As above, among some entries of a folder that may be another user's. */
  public static List<Path> removeDead(OpenFolder folder, List<Path> entries, int keep)
      throws IOException {
    List<Path> dead = segments(entries);
    if (dead.size() > keep) { // Telling the dead from the living is slow in a JVM that is starting.
      dead.removeIf(file -> !isDead(folder, file));
    }
    List<Path> removed = new ArrayList<>();
    for (Path file : dead.subList(0, Math.max(0, dead.size() - keep))) {
      folder.delete(OwnerRequest.forLogLevel(file).path());
      folder.delete(OwnerRequest.forAcceleration(file).path());
      if (folder.delete(file)) {
        removed.add(file);
      }
    }
    for (Path entry : entries) {
      if (isDraft(entry) && isAbandoned(folder, entry) && folder.delete(entry)) {
        removed.add(entry);
      }
    }
    return removed;
  }

  private static List<Path> segments(List<Path> entries) {
    List<Path> files = new ArrayList<>(entries);
    files.removeIf(entry -> !isSegment(entry));
    files.sort(Comparator.comparingLong(StatsFolder::startMillisOf));
    return files;
  }

  /**
   * Creates an empty file that only this user can open, in a folder from {@link #forWriting}.
   * Readers pass it over until it is {@linkplain #publish published}, and it reserves the name that
   * it then gets.
   */
  public Path createDraft(ProcessInfo process) throws IOException {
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

  private static Map<String, Object> makeIfMissing(Path path) throws IOException {
    if (!Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
      Files.createDirectories(
          path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }
    return Files.readAttributes(path, "unix:mode,uid", LinkOption.NOFOLLOW_LINKS);
  }

  /**
   * Whoever can rename a user's subfolder can put a link in its place, and have that user write
   * elsewhere. The volume's owner always can, and so can all who may write, unless it is sticky.
   */
  private static boolean isVolume(Path path, Map<String, Object> status, long user)
      throws IOException {
    int mode = (Integer) status.getOrDefault("mode", 0);
    long owner = ownerOf(status);
    if ((mode & FILE_TYPE_BITS) != FOLDER_TYPE || (owner != 0 && owner != user)) {
      return false;
    }
    return ((mode & WRITABLE_BY_OTHERS) == 0 ? owner != user : (mode & STICKY) != 0)
        && !path.equals(defaultPath());
  }

  private static long ownerOf(Map<String, Object> status) {
    return Integer.toUnsignedLong((Integer) status.getOrDefault("uid", -1));
  }

  private static void requirePrivate(Path path, Map<String, Object> status, long user)
      throws IOException {
    int mode = (Integer) status.getOrDefault("mode", 0);
    long owner = ownerOf(status);
    if ((mode & FILE_TYPE_BITS) == LINK_TYPE) {
      throw new IOException("it is a symbolic link");
    } else if ((mode & FILE_TYPE_BITS) != FOLDER_TYPE) {
      throw new IOException("it is not a folder");
    } else if (owner != user) {
      throw new IOException(
          "it belongs to another user, uid "
              + owner
              + "; a shared volume should be root's, with mode 1777");
    } else if ((mode & WRITABLE_BY_OTHERS) != 0) {
      throw new IOException(
          "other users can write to it; its mode should be 0700, or 1777 for a shared volume");
    } else if ((mode & OPEN_TO_OTHERS) != 0 && path.equals(defaultPath())) {
      // A folder that the user chose may serve other purposes, so only our own is changed.
      Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx------"));
    }
  }

  public static long startMillisOf(Path file) {
    String name = String.valueOf(file.getFileName());
    return Long.parseLong(name.substring(name.indexOf('-') + 1, name.length() - SUFFIX.length()));
  }

  private static boolean isDead(OpenFolder folder, Path file) {
    long longAgo = System.currentTimeMillis() - GRACE_MILLIS;
    try {
      SegmentFile segment = SegmentFile.open(folder, file);
      try {
        ProcessInfo process = segment.process();
        // Sandboxes that have kernels of their own do not see each other's locks.
        return !segment.isLive()
            && (process.exited()
                || process.sharesPidNamespace()
                || process.heartbeatMillis() < longAgo);
      } catch (SegmentException unfinishedDamagedOrNewer) {
        return !segment.isLocked() && isAbandoned(folder, file) && !mayRunHere(pidOf(file));
      }
    } catch (IOException unreadable) {
      return false;
    }
  }

  /** Pid 1 always exists, so waiting for it to end would keep containers' files for ever. */
  private static boolean mayRunHere(long pid) {
    return pid != 1 && ProcessHandle.of(pid).isPresent();
  }

  private static boolean isAbandoned(OpenFolder folder, Path file) {
    try {
      BasicFileAttributes attributes = folder.attributes(file);
      return attributes.isRegularFile()
          && attributes.lastModifiedTime().toMillis() < System.currentTimeMillis() - GRACE_MILLIS;
    } catch (IOException gone) {
      return false;
    }
  }
}
