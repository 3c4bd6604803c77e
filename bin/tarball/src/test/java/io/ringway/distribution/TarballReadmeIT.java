package io.ringway.distribution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows the tarball's README on a host that has Java but no Maven. */
class TarballReadmeIT {
  private static final String DEMO = "bin/demo";

  @TempDir Path folder;
  private Sandbox sandbox;
  private Path home;
  private List<String> commands;

  @BeforeEach
  void open() throws Exception {
    sandbox = new Sandbox(folder, Duration.ofMinutes(5));
    home = sandbox.unpack("two words");
    commands =
        new Markdown(home.resolve("README.md"))
            .codeBlocks("sh").stream().flatMap(String::lines).toList();
    sandbox.export("PATH", programsButMaven());
    sandbox.export("JAVA_HOME", "");
    assertThat(sandbox.run("/bin/sh", "-c", "command -v mvn").status()).isNotZero();
  }

  @AfterEach
  void close() throws IOException {
    sandbox.close();
    // JUnit would warn of each link that it deletes.
    try (Stream<Path> links = Files.list(folder.resolve("path"))) {
      for (Path link : links.toList()) {
        Files.delete(link);
      }
    }
  }

  @Test
  @Tag("slow")
  void firstCommandComparesRingwayWithTheJdkAndLeavesNothingBehind() throws Exception {
    Path temp = Files.createDirectory(folder.resolve("temp"));
    sandbox.export("JDK_JAVA_OPTIONS", "-Djava.io.tmpdir=" + temp);
    List<Path> unpacked = filesUnder(home);

    String output = type(commands.get(0));

    assertThat(output.lines().filter(line -> line.matches(".*x (faster|slower).*"))).hasSize(6);
    assertThat(output).contains("Ringway's bytes bypassed it");
    assertThat(filesUnder(home)).isEqualTo(unpacked);
    assertThat(temp).isEmptyDirectory();
  }

  @Test
  void demoStarts() throws Exception {
    assertThat(commands).startsWith(DEMO);
    assertThat(type(DEMO + " --version")).endsWith(System.getProperty("release"));
  }

  @Test
  void demoWarnsUnlessTwoCoresAreIdle() throws Exception {
    assertThat(demoErrorsAfterIdling(90)).contains("does not have two idle cores");
    assertThat(demoErrorsAfterIdling(190)).doesNotContain("idle");
  }

  /** The demo sees a /proc/stat of the test's, in which its sleep adds that much idle time. */
  private String demoErrorsAfterIdling(int ticks) throws Exception {
    Path stat = Files.writeString(folder.resolve("stat"), "cpu  1 2 3 1000 5 6\n");
    Path fakes = Files.createDirectories(folder.resolve("fakes"));
    Files.writeString(
        fakes.resolve("sleep"),
        "#!/bin/sh\necho 'cpu  1 2 3 " + (1000 + ticks) + " 5 6' >'" + stat + "'\n");
    Files.setAttribute(fakes.resolve("sleep"), "unix:mode", 0700);
    Sandbox.Result result =
        sandbox.run(
            Sandbox.tool("unshare"),
            "--map-root-user",
            "--mount",
            "/bin/sh",
            "-c",
            "mount --bind \"$0\" /proc/stat && PATH=$1:$PATH exec \"$2\" --version",
            stat,
            fakes,
            home.resolve(DEMO));
    assumeTrue(
        result.status() == 0 || Boolean.parseBoolean(System.getenv("CI")),
        "this test needs a mount namespace");
    assertThat(result.status()).as(result.errors()).isZero();
    return result.errors();
  }

  @Test
  void pointsToEveryGuide() throws IOException {
    try (Stream<Path> guides = Files.list(home.resolve("docs/guides"))) {
      assertThat(home.resolve("README.md"))
          .content()
          .contains(guides.map(guide -> "(" + home.relativize(guide) + ")").toList());
    }
  }

  @Test
  void otherCommandsDoWhatItSays() throws Exception {
    Sandbox.tool("man");
    Files.move(sandbox.jarOf(ProbeApp.class), home.resolve("app.jar"));
    startOneVisibleProgram();

    Map<String, String> outputs = new HashMap<>();
    for (String command : commands.subList(1, commands.size())) {
      outputs.put(command, type(command));
    }

    assertThat(outputs.get("bin/ringway doctor")).contains("loaded from " + home.toRealPath());
    assertThat(outputs.get("bin/ringway java -jar app.jar")).endsWith("RingwaySelectorProvider");
    assertThat(outputs.get("bin/ringway-stats explain")).contains("has accelerated");
  }

  private void startOneVisibleProgram() throws Exception {
    Path launcher = home.resolve("bin/ringway");
    Path app = sandbox.jarOf(EchoApp.class);
    Process server = sandbox.start(launcher, "java", "-jar", app);
    sandbox.start(launcher, "java", "-Dringway.stats=false", "-jar", app, sandbox.nextLine(server));
    sandbox.awaitBytesOverRings(server);
  }

  private String type(String command) throws Exception {
    return sandbox.succeed("/bin/sh", "-c", "cd \"$0\" && " + command, home);
  }

  private Path programsButMaven() throws IOException {
    Path links = Files.createDirectory(folder.resolve("path"));
    Files.createSymbolicLink(links.resolve("java"), Sandbox.java());
    for (Path entry : Sandbox.path().toList()) {
      try (Stream<Path> programs = Files.list(entry)) {
        for (Path program : programs.toList()) {
          Path link = links.resolve(program.getFileName());
          if (!link.endsWith("mvn") && !Files.isSymbolicLink(link)) {
            Files.createSymbolicLink(link, program.toAbsolutePath());
          }
        }
      }
    }
    return links;
  }

  private static List<Path> filesUnder(Path top) throws IOException {
    try (Stream<Path> files = Files.walk(top)) {
      return files.sorted().toList();
    }
  }
}
