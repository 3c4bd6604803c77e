package io.ringway.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.distribution.Sandbox.Result;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the guide's Maven and Gradle snippets, offline, with the tarball's path in them. */
@Tag("slow")
class BuildToolsIT {
  private static final String POM =
      """
      <project>
        <modelVersion>4.0.0</modelVersion>
        <!-- For its versions of JUnit and Surefire, which the local repository is sure to have. -->
        <parent>
          <groupId>io.ringway</groupId>
          <artifactId>ringway-parent</artifactId>
          <version>%s</version>
          <relativePath>%s</relativePath>
        </parent>
        <artifactId>app</artifactId>
        <profiles>%s</profiles>
      </project>
      """;

  private static final String GRADLE_BUILD =
      """
      plugins { application }
      val app = files("classes")
      dependencies { implementation(app + files(System.getenv("JUNIT").split(":"))) }
      application { mainClass.set("%s") }
      tasks.test {
          testClassesDirs = app
          useJUnitPlatform()
      }
      """;

  @TempDir Path folder;
  private Sandbox sandbox;
  private Path home;

  @BeforeEach
  void open() throws Exception {
    sandbox = new Sandbox(folder, Duration.ofMinutes(4));
    home = sandbox.unpack("here");
    sandbox.export("JAVA_HOME", System.getProperty("java.home"));
  }

  @AfterEach
  void close() {
    sandbox.close();
  }

  @Test
  void mavenRunsTestsWithRingwayWhereItIsInstalled() throws Exception {
    Path parent = Path.of(System.getProperty("checkout"), "pom.xml").toRealPath();
    Files.writeString(
        folder.resolve("pom.xml"),
        POM.formatted(
            System.getProperty("release"), folder.toRealPath().relativize(parent), snippet("xml")));
    putAppIn("target/test-classes");
    Object[] maven = {
      Path.of(System.getProperty("maven.home"), "bin/mvn"),
      "--batch-mode",
      "--offline",
      "-Dmaven.repo.local=" + System.getProperty("maven.repository"),
      "-Dtest=BuiltApp",
      "surefire:test"
    };

    assertAccelerates(maven);
    assertRunsWithoutRingway(maven);
  }

  @Test
  void gradleRunsTestsAndProgramsWithRingwayWhereItIsInstalled() throws Exception {
    Files.writeString(folder.resolve("settings.gradle.kts"), "");
    Files.writeString(
        folder.resolve("build.gradle.kts"),
        GRADLE_BUILD.formatted(BuiltApp.class.getName()) + snippet("kotlin"));
    putAppIn("classes");
    sandbox.export("JUNIT", junitClassPath());
    sandbox.export("GRADLE_USER_HOME", folder.resolve("gradle-home"));

    assertAccelerates(gradle("test"));
    assertAccelerates(gradle("run"));
    assertRunsWithoutRingway(gradle("run"));
  }

  /** Bytes reach the server over rings only if the build has given its client the agent. */
  private void assertAccelerates(Object[] build) throws Exception {
    Path stop = folder.resolve("stop");
    Files.deleteIfExists(stop);
    sandbox.export("STOP_FILE", stop);
    Process server =
        sandbox.start(
            home.resolve("bin/ringway"), Sandbox.java(), "-jar", sandbox.jarOf(EchoApp.class));
    sandbox.export("ECHO_PORT", sandbox.nextLine(server));
    Process tool = sandbox.start(build);

    try {
      sandbox.awaitBytesOverRings(server);
    } finally {
      // If the build failed, its output says more than the server's counters.
      Files.createFile(stop);
      Result result = sandbox.finish(tool);
      assertThat(result.status()).as("%s", result).isZero();
    }
  }

  private void assertRunsWithoutRingway(Object[] build) throws Exception {
    Files.delete(home.resolve("lib/ringway.jar"));
    Process server = sandbox.start(Sandbox.java(), "-jar", sandbox.jarOf(EchoApp.class));
    sandbox.export("ECHO_PORT", sandbox.nextLine(server));

    assertThat(sandbox.succeed(build)).contains("connected");
  }

  private String snippet(String language) throws IOException {
    List<String> blocks = Markdown.INSTALL_GUIDE.codeBlocks(language);
    assertThat(blocks).hasSize(1);
    return blocks.get(0).replace("/usr/lib/ringway", home.toString());
  }

  private void putAppIn(String classes) throws IOException {
    for (Class<?> type : List.of(BuiltApp.class, EchoApp.class)) {
      String name = type.getName().replace('.', '/') + ".class";
      Path file = folder.resolve(classes).resolve(name);
      Files.createDirectories(file.getParent());
      try (InputStream code = type.getClassLoader().getResourceAsStream(name)) {
        Files.copy(code, file);
      }
    }
  }

  private static Object[] gradle(String task) {
    return new Object[] {Sandbox.tool("gradle"), "--offline", "--no-daemon", task};
  }

  private static String junitClassPath() {
    return Arrays.stream(System.getProperty("java.class.path").split(":"))
        .filter(entry -> entry.matches(".*/org/(junit|opentest4j)/.*"))
        .collect(Collectors.joining(":"));
  }
}
