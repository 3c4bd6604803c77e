package io.ringway.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Installs the package under a root of its own, with a dpkg database of its own. */
class DebianPackageIT {
  private static final Path PACKAGE = Path.of(System.getProperty("deb"));
  private static final String RELEASE = System.getProperty("release");
  private static final String SETTINGS = "etc/ringway/ringway.properties";

  @TempDir Path folder;
  private Sandbox sandbox;
  private Path root;
  private Path database;

  @BeforeEach
  void install() throws Exception {
    sandbox = new Sandbox(folder);
    root = Files.createDirectory(folder.resolve("root"));
    // Inside the root, as dpkg demands.
    database = Files.createDirectory(root.resolve("dpkg"));
    Files.createDirectory(database.resolve("updates"));
    Files.createFile(database.resolve("status"));
    dpkg("--install", PACKAGE);
  }

  @AfterEach
  void close() {
    sandbox.close();
  }

  @Test
  void acceleratesAProgram() throws Exception {
    Path launcher = root.resolve("usr/bin/ringway");
    Path app = sandbox.jarOf(EchoApp.class);
    sandbox.export("RINGWAY_CONFIG", root.resolve(SETTINGS));
    // With no temp folder, only the package's own native library can load.
    String noTemp = "-Djava.io.tmpdir=absent";

    Process server = sandbox.start(launcher, Sandbox.java(), noTemp, "-jar", app);
    Process client =
        sandbox.start(launcher, Sandbox.java(), noTemp, "-jar", app, sandbox.nextLine(server));

    assertThat(sandbox.nextLine(client)).isEqualTo("connected");
    sandbox.awaitBytesOverRings(server, client);
    assertThat(sandbox.succeed(root.resolve("usr/bin/ringway-stats"), "list"))
        .contains(Long.toString(server.pid()), Long.toString(client.pid()));
    assertThat(sandbox.stop(client).status()).isZero();
    assertThat(sandbox.finish(server).status()).isZero();
  }

  @Test
  void holdsWhatTheGuideSays() throws Exception {
    assertThat(Markdown.INSTALL_GUIDE.codeInColumn("In the package"))
        .isNotEmpty()
        .allSatisfy(file -> assertThat(Path.of(root + file)).exists());
    assertThat(Markdown.brokenLinksUnder(root.resolve("usr/share/doc/ringway"))).isEmpty();
    assertThat(root.resolve("usr/share/man/man1/ringway.1.gz")).isNotEmptyFile();
    assertThat(root.resolve("usr/share/man/man1/ringway-stats.1.gz")).isNotEmptyFile();
    assertThat(sandbox.succeed(root.resolve("usr/bin/ringway"), "--version"))
        .isEqualTo("ringway " + RELEASE);
    assertThat(sandbox.succeed(root.resolve("usr/lib/ringway/bin/demo"), "--version"))
        .endsWith(RELEASE);
  }

  @Test
  void upgradeKeepsEditedSettings() throws Exception {
    Files.writeString(root.resolve(SETTINGS), "ringway.profile=latency\n");

    dpkg("--install", nextRelease());

    assertThat(dpkg("--status", "ringway"))
        .contains("Status: install ok installed", "Version: " + RELEASE + ".1");
    assertThat(root.resolve(SETTINGS)).hasContent("ringway.profile=latency");
  }

  @Test
  void removalLeavesOnlyTheSettingsAndAPurgeNothing() throws Exception {
    dpkg("--remove", "ringway");
    assertThat(installedFiles()).containsExactly(root.resolve(SETTINGS));

    dpkg("--purge", "ringway");
    assertThat(installedFiles()).isEmpty();
  }

  @Test
  @Tag("slow")
  void lintianFindsNoError() throws Exception {
    assertThat(sandbox.succeed(Sandbox.tool("lintian"), "--fail-on", "error", PACKAGE))
        .doesNotContain("E: ");
  }

  private String dpkg(String action, Object subject) throws Exception {
    return sandbox.succeed(
        Sandbox.tool("dpkg"),
        "--root=" + root,
        "--admindir=" + database,
        "--log=" + folder.resolve("dpkg.log"),
        "--force-not-root,bad-path",
        "--ignore-depends=libc6",
        // A container's dpkg is often set up to leave out documentation.
        "--path-include=*",
        action,
        subject);
  }

  private Path nextRelease() throws Exception {
    Path tree = folder.resolve("next");
    Path control = tree.resolve("DEBIAN/control");
    Path next = folder.resolve("next.deb");
    sandbox.succeed("dpkg-deb", "--raw-extract", PACKAGE, tree);
    Files.writeString(control, Files.readString(control).replaceFirst("(?m)^Version: .*", "$0.1"));
    sandbox.succeed("dpkg-deb", "--root-owner-group", "-Znone", "--build", tree, next);
    return next;
  }

  private List<Path> installedFiles() throws IOException {
    try (Stream<Path> files = Files.walk(root)) {
      return files
          .filter(file -> !file.startsWith(database))
          .filter(file -> !Files.isDirectory(file, LinkOption.NOFOLLOW_LINKS))
          .toList();
    }
  }
}
