package io.ringway.internal.service;

import io.ringway.internal.config.Setting;
import io.ringway.internal.config.Settings;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import org.jspecify.annotations.Nullable;

/**
 * The folder in which processes of different network namespaces meet. Sharing it is the operator's
 * consent, so Ringway never makes it.
 *
 * @param obstacle why it cannot be used, as a whole sentence
 */
public record RendezvousFolder(Path path, @Nullable String obstacle) {
  public static final String DEFAULT = "/run/ringway";

  /** Null if the settings name no folder, and the default one does not exist. */
  public static @Nullable RendezvousFolder find(Settings settings) {
    Path named = settings.get(Setting.RENDEZVOUS_DIR).orElse(null);
    if (named == null && !new File(DEFAULT).isDirectory()) {
      return null;
    }
    Path path = named != null ? named.toAbsolutePath() : Path.of(DEFAULT);
    return new RendezvousFolder(path, obstacleAt(path, named != null));
  }

  private static @Nullable String obstacleAt(Path path, boolean named) {
    if (!Files.isDirectory(path)) {
      return path + " is not a folder. Mount one there, or change ringway.rendezvous.dir.";
    }
    try {
      boolean openToAll =
          Files.getPosixFilePermissions(path).contains(PosixFilePermission.OTHERS_WRITE);
      return openToAll && !named
          ? "Everyone may write to "
              + path
              + ". If that is meant, set ringway.rendezvous.dir="
              + path
              + "."
          : null;
    } catch (IOException e) {
      return "Cannot read the permissions of " + path + ": " + e;
    }
  }
}
