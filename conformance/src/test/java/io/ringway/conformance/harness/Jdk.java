package io.ringway.conformance.harness;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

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

  public Path java() {
    return home.resolve("bin/java");
  }

  @Override
  public String toString() {
    return home.getFileName().toString();
  }
}
