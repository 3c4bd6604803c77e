package io.ringway.internal.stats;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Map;

/**
 * The file {@code <segment>.level}, through which a process's owner asks for another log level. It
 * holds the level's code as one digit. The process looks for it once a second, and removes it.
 */
public final class LevelRequest {
  public static final int NONE = 0;

  private final Path path;
  private final File file;

  public LevelRequest(Path segment) {
    path = Path.of(segment + ".level");
    file = path.toFile();
  }

  public Path path() {
    return path;
  }

  public boolean isWaiting() {
    return file.exists();
  }

  private void remove() throws IOException {
    Files.deleteIfExists(path);
  }

  /** Removes the request and returns its code, or {@link #NONE} unless this user made one. */
  public int take() {
    try {
      if (!isWaiting()) {
        return NONE;
      }
      try {
        return isOwnFile(path) ? readCode() : NONE;
      } finally {
        remove();
      }
    } catch (IOException | SecurityException withdrawnOrForbidden) {
      return NONE;
    }
  }

  private int readCode() throws IOException {
    try (InputStream in = Files.newInputStream(path, LinkOption.NOFOLLOW_LINKS)) {
      return Math.max(NONE, Character.digit(in.read(), 10));
    }
  }

  private static boolean isOwnFile(Path file) throws IOException {
    Map<String, Object> status =
        Files.readAttributes(file, "unix:uid,isRegularFile", LinkOption.NOFOLLOW_LINKS);
    return (Boolean) status.getOrDefault("isRegularFile", false)
        && Integer.toUnsignedLong((Integer) status.getOrDefault("uid", -1)) == Proc.effectiveUid();
  }
}
