package io.ringway.internal.doctor;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where this process runs, as far as it can see without privilege. */
final class Surroundings {
  /** Linux gives the host's pid namespace this number on every machine. */
  private static final String HOST_PIDS = "pid:[4026531836]";

  private static final String UNKNOWN = "unknown";

  private Surroundings() {}

  /** Null if nothing suggests a container. Linux itself has no such notion. */
  static @Nullable String signOfContainer() {
    if (System.getenv("KUBERNETES_SERVICE_HOST") != null) {
      return "KUBERNETES_SERVICE_HOST is set";
    }
    for (String marker : List.of("/.dockerenv", "/run/.containerenv")) {
      if (Files.exists(Path.of(marker))) {
        return marker + " exists";
      }
    }
    String pids = namespace("pid");
    return pids.equals(HOST_PIDS) || pids.equals(UNKNOWN)
        ? null
        : "its pid namespace is not the host's";
  }

  /** The same in all containers of one kernel, and different on any other. */
  static String bootId() {
    return kernelValue("kernel/random/boot_id");
  }

  static String namespace(String kind) {
    try {
      return Files.readSymbolicLink(Path.of("/proc/self/ns", kind)).toString();
    } catch (IOException hidden) {
      return UNKNOWN;
    }
  }

  static String kernelValue(String name) {
    try {
      return String.join(" ", Files.readAllLines(Path.of("/proc/sys", name)));
    } catch (IOException hidden) {
      return UNKNOWN;
    }
  }
}
