package io.ringway.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.distribution.Sandbox.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class TarballIT {
  private static final String JAVAS = "io.ringway.distribution.Sandbox#javas";

  @TempDir Path folder;
  private Sandbox sandbox;

  @BeforeEach
  void open() {
    sandbox = new Sandbox(folder);
  }

  @AfterEach
  void close() {
    sandbox.close();
  }

  @ParameterizedTest
  @MethodSource(JAVAS)
  void acceleratesExecutableJarsWhereverItIsUnpacked(Path java) throws Exception {
    Path home = sandbox.unpack("two words");
    Path launcher = home.resolve("bin/ringway");
    Path app = sandbox.jarOf(EchoApp.class);
    sandbox.export("RINGWAY_CONFIG", home.resolve("etc/ringway.properties"));

    Process server = sandbox.start(launcher, java, "-jar", app);
    Process client = sandbox.start(launcher, java, "-jar", app, sandbox.nextLine(server));

    awaitBytesOverRings(server, client);
    Result listing = sandbox.run(home.resolve("bin/ringway-stats"), "list");
    assertThat(listing.output())
        .as(listing.errors())
        .contains(Long.toString(server.pid()), Long.toString(client.pid()));
    for (Result result : List.of(sandbox.stop(client), sandbox.finish(server))) {
      assertThat(result.status()).isZero();
      assertThat(result.errors().lines())
          .singleElement()
          .asString()
          .startsWith("Picked up JAVA_TOOL_OPTIONS");
    }
  }

  @ParameterizedTest
  @MethodSource(JAVAS)
  @Tag("slow")
  void sharesAProcessWithOlderCopiesOfItsLibraries(Path java) throws Exception {
    Path jar = sandbox.unpack("here").resolve("lib/ringway.jar");
    String own = applicationClassPath();
    String agent = "-javaagent:" + jar;
    String main = OldLibrariesApp.class.getName();

    // Ringway comes first in the server, on the class path and in time, and last in the client.
    Process server = sandbox.start(java, agent, "-cp", jar + ":" + own, main);
    Process client =
        sandbox.start(
            java, agent, "-cp", own, "-Dlibraries.first=true", main, sandbox.nextLine(server));

    awaitBytesOverRings(server, client);
    List<String> origins = OldLibrariesApp.LIBRARIES.stream().map(OldLibrariesApp::origin).toList();
    for (Result result : List.of(sandbox.stop(client), sandbox.finish(server))) {
      assertThat(result.output().lines()).as(result.errors()).isEqualTo(origins);
    }
  }

  @Test
  void bothJarsLoadTheNativeLibraryFromBesideThem() throws Exception {
    Path home = sandbox.unpack("two words");
    Path launcher = home.resolve("bin/ringway");
    Path app = sandbox.jarOf(EchoApp.class);
    String noTemp = "-Djava.io.tmpdir=absent";

    Process server = sandbox.start(launcher, Sandbox.java(), noTemp, "-jar", app);
    Process client =
        sandbox.start(launcher, Sandbox.java(), noTemp, "-jar", app, sandbox.nextLine(server));
    awaitBytesOverRings(server, client);
    sandbox.stop(client);

    // The reader needs native code only to count connections that Ringway does not carry.
    Process plain = sandbox.start(Sandbox.java(), "-jar", app);
    sandbox.nextLine(sandbox.start(Sandbox.java(), "-jar", app, sandbox.nextLine(plain)));
    sandbox.export("JDK_JAVA_OPTIONS", noTemp + " -Xlog:library");
    Result explanation =
        sandbox.run(home.resolve("bin/ringway-stats"), "explain", "-p", plain.pid());

    assertThat(explanation.output())
        .contains("Loaded library " + home.toRealPath().resolve("lib/libjffi-"))
        .doesNotContain("native library did not load");
    assertThat(home.resolve("lib/libjffi-x86_64.so")).isNotEmptyFile();
    assertThat(home.resolve("lib/libjffi-aarch64.so")).isNotEmptyFile();
  }

  @Test
  void holdsTheContainerExamplesWithItsOwnVersion() throws Exception {
    Path home = sandbox.unpack("here");
    String image = home.getFileName().toString().replaceFirst("-", ":");

    for (String example : List.of("Dockerfile", "compose.yaml", "kubernetes.yaml")) {
      String text = Files.readString(home.resolve("config/examples/containers").resolve(example));
      assertThat(Pattern.compile("ringway:[0-9]\\S*").matcher(text).results())
          .isNotEmpty()
          .allSatisfy(tag -> assertThat(tag.group()).isEqualTo(image));
    }
  }

  @Test
  void holdsTheLicenceAndTheManual() throws Exception {
    Path home = sandbox.unpack("here");

    assertThat(home.resolve("LICENSE")).content().contains("Apache License");
    assertThat(home.resolve("docs/guides/install.md")).isNotEmptyFile();
    assertThat(home.resolve("docs/reference/settings.md")).isNotEmptyFile();
  }

  @Test
  void everyLinkOfItsPagesResolvesInsideIt() throws Exception {
    assertThat(Markdown.brokenLinksUnder(sandbox.unpack("here"))).isEmpty();
  }

  @Test
  void holdsEachFileThatTheGuideLists() throws Exception {
    Path home = sandbox.unpack("here");

    assertThat(Markdown.INSTALL_GUIDE.codeInColumn("In the tarball"))
        .isNotEmpty()
        .allSatisfy(file -> assertThat(home.resolve(file)).exists());
  }

  @Test
  void eachCommandNamesWhatItLacks() throws Exception {
    Path home = sandbox.unpack("here").toRealPath();
    sandbox.export("JAVA_HOME", "/absent");
    assertFails(sandbox.run(home.resolve("bin/demo")), "cannot find /absent/bin/java");
    assertFails(sandbox.run(home.resolve("bin/ringway-stats")), "cannot find /absent/bin/java");

    sandbox.export("JAVA_HOME", System.getProperty("java.home"));
    Path lib = home.resolve("lib");
    Files.move(lib, home.resolve("elsewhere"));
    assertFails(sandbox.run(home.resolve("bin/demo")), "cannot read " + lib);
    assertFails(sandbox.run(home.resolve("bin/ringway-stats")), "cannot read " + lib);
    assertFails(sandbox.run(home.resolve("bin/ringway"), "--version"), "cannot read " + lib);
  }

  private static void assertFails(Result result, String cause) {
    assertThat(result.status()).isNotZero();
    assertThat(result.errors()).hasLineCount(1).contains(cause);
  }

  private void awaitBytesOverRings(Process server, Process client) throws Exception {
    assertThat(sandbox.nextLine(client)).isEqualTo("connected");
    sandbox.awaitBytesOverRings(server, client);
  }

  private String applicationClassPath() throws IOException {
    Path app = sandbox.jarOf(OldLibrariesApp.class, OldLibrariesApp.LibC.class, EchoApp.class);
    return app
        + ":"
        + Arrays.stream(System.getProperty("java.class.path").split(":"))
            .filter(entry -> entry.matches(".*/(com/github/jnr|org/ow2/asm|org/hdrhistogram)/.*"))
            .collect(Collectors.joining(":"));
  }
}
