package io.ringway.internal.stats;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Map;

/**
 * A file beside a segment, through which the process's owner asks for a change. It holds a code as
 * one digit. The process looks for it now and then, and removes it.
 */
public final class OwnerRequest {
  public static final int NONE = 0;
  public static final int ACCELERATION_ON = 1;
  public static final int ACCELERATION_OFF = 2;

  private final Path path;
  private final File file;

  private OwnerRequest(Path path) {
    this.path = path;
    file = path.toFile();
  }

  /** Its code is that of a log level. */
  public static OwnerRequest forLogLevel(Path segment) {
    return new OwnerRequest(Path.of(segment + ".level"));
  }

  public static OwnerRequest forAcceleration(Path segment) {
    return new OwnerRequest(Path.of(segment + ".acceleration"));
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
