package io.ringway.conformance.harness;

import java.nio.file.Files;
import java.nio.file.Path;

/** The packaged jars under test. */
public final class Jars {
  private Jars() {}

  public static Path ringway() {
    return built("socket-shim/target/ringway.jar");
  }

  public static Path statsReader() {
    return built("stats-reader/target/ringway-stats.jar");
  }

  /** A product of the build, by its path from the root of the checkout. */
  public static Path built(String path) {
    Path file = Path.of(System.getProperty("conformance.root", ".."), path);
    if (!Files.exists(file)) {
      throw new IllegalStateException(file + " is missing: run mvn verify from the root");
    }
    return file.toAbsolutePath().normalize();
  }
}
