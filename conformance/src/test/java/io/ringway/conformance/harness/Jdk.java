package io.ringway.conformance.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A JDK that child processes can run on. */
public record Jdk(Path home) {
  public Jdk {
    if (!Files.isExecutable(home.resolve("bin/java"))) {
      throw new IllegalArgumentException("not a JDK home, as it has no bin/java: " + home);
    }
  }

  /** The JDK of this process. */
  public static Jdk running() {
    return new Jdk(Path.of(System.getProperty("java.home")));
  }

  /** The homes in TEST_JDKS, separated by colons, or else the running JDK alone. */
  public static List<Jdk> all() {
    String homes = System.getenv().getOrDefault("TEST_JDKS", "");
    if (homes.isBlank()) {
      return List.of(running());
    }
    return Arrays.stream(homes.split(":"))
        .filter(home -> !home.isBlank())
        .map(home -> new Jdk(Path.of(home.strip())))
        .toList();
  }

  public static Jdk first() {
    return all().get(0);
  }

  public static Jdk last() {
    return all().get(all().size() - 1);
  }

  /** The feature release, such as 21. */
  public int release() {
    try {
      Matcher version =
          Pattern.compile("JAVA_VERSION=\"([0-9]+)")
              .matcher(Files.readString(home.resolve("release")));
      return version.find() ? Integer.parseInt(version.group(1)) : 0;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Those of {@link #all} that have virtual threads. The test is skipped if none has. */
  public static List<Jdk> withVirtualThreads() {
    List<Jdk> found = all().stream().filter(jdk -> jdk.release() >= 21).toList();
    if (found.isEmpty()) {
      throw Prerequisite.missing("JDK 21 or later in TEST_JDKS");
    }
    return found;
  }

  public Path java() {
    return home.resolve("bin/java");
  }

  @Override
  public String toString() {
    return "JDK " + release();
  }
}
