package io.ringway.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.distribution.Sandbox.Result;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LauncherIT {
  private static final String PROVIDER = "io.ringway.RingwaySelectorProvider";
  private static final Path IN_CHECKOUT = Path.of(System.getProperty("checkout"), "bin/ringway");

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

  @Test
  void reachesTheJvmOfAStartScriptAndLeavesNettyItsNativeTransport() throws Exception {
    Path script =
        Files.writeString(folder.resolve("start.sh"), "\"$@\" -jar 'my app.jar' $NAMES\n");
    sandbox.jarOf(ProbeApp.class);
    sandbox.export(
        "NAMES", "io.netty.transport.noNative io.grpc.netty.shaded.io.netty.transport.noNative");

    Result result = sandbox.run(IN_CHECKOUT, "sh", script, Sandbox.java());

    assertThat(result.output().lines()).containsExactly(PROVIDER, "null", "null");
  }

  @Test
  void keepsTheUsersOptionsAndLetsThemWin() throws Exception {
    sandbox.export("JAVA_TOOL_OPTIONS", "'-Dmine=a b' -Dio.ringway.launched=false");

    Result result =
        sandbox.run(
            IN_CHECKOUT,
            Sandbox.java(),
            "-jar",
            sandbox.jarOf(ProbeApp.class),
            "mine",
            "io.ringway.launched");

    assertThat(result.output().lines()).containsExactly(PROVIDER, "a b", "false");
  }

  @Test
  void passesArgumentsAndTheExitStatusThrough() throws Exception {
    Result result =
        sandbox.run(IN_CHECKOUT, "sh", "-c", "printf '[%s]' \"$@\"; exit 7", "sh", "a  b", "", "*");

    assertThat(result).isEqualTo(new Result(7, "[a  b][][*]", ""));
  }

  @Test
  void findsItsJarThroughSymlinksAndPunctuation() throws Exception {
    Path launcher = sandbox.unpack("it's \"odd\" $HOME & *").resolve("bin/ringway");
    Files.createSymbolicLink(folder.resolve("first"), folder.relativize(launcher));
    Path link = Files.createSymbolicLink(folder.resolve("second"), Path.of("first"));

    Result result = sandbox.run(link, Sandbox.java(), "-jar", sandbox.jarOf(ProbeApp.class));

    assertThat(result.output()).as(result.errors()).isEqualTo(PROVIDER);
  }

  @Test
  void mayRunItself() throws Exception {
    Result result =
        sandbox.run(
            IN_CHECKOUT, IN_CHECKOUT, Sandbox.java(), "-jar", sandbox.jarOf(ProbeApp.class));

    assertThat(result.output()).isEqualTo(PROVIDER);
    assertThat(result.errors()).doesNotContain("ringway: ");
  }

  @Test
  void explainsAnInstallationThatCannotWork() throws Exception {
    Path home = sandbox.unpack("a=b");
    assertRefused(sandbox.run(home.resolve("bin/ringway"), "true"), "a path with = or :");

    Files.delete(home.resolve("lib/ringway.jar"));
    assertRefused(
        sandbox.run(home.resolve("bin/ringway"), "true"), "cannot read " + home.toRealPath());
  }

  @Test
  void printsItsVersionWithoutJava() throws Exception {
    Result expected = new Result(0, "ringway " + System.getProperty("release"), "");
    Path inTarball = sandbox.unpack("here").resolve("bin/ringway");
    sandbox.export("JAVA_HOME", "/absent");

    assertThat(sandbox.run(IN_CHECKOUT, "--version")).isEqualTo(expected);
    assertThat(sandbox.run(inTarball, "--version")).isEqualTo(expected);
    assertThat(sandbox.run(inTarball, "-V")).isEqualTo(expected);
  }

  @Test
  void everyCommandThatRunsJavaNamesOneThatIsTooOld() throws Exception {
    Path bin = sandbox.unpack("here").resolve("bin");
    Path java = Files.createDirectories(folder.resolve("jdk/bin")).resolve("java");
    sandbox.export("JAVA_HOME", folder.resolve("jdk"));

    for (String command : List.of("ringway", "ringway-stats", "demo")) {
      for (String version :
          List.of("1.8.0_452-b09", "9+181", "11.0.30+7", "16", "17", "25.0.1+8")) {
        Files.writeString(java, "#!/bin/sh\necho 'openjdk full version \"" + version + "\"' >&2\n");
        Files.setAttribute(java, "unix:mode", 0700);
        Result result = sandbox.run(bin.resolve(command), "doctor");

        boolean old = !version.matches("17|25.*");
        assertThat(result.errors().contains(java + " is too old")).as(version).isEqualTo(old);
        assertThat(result.status() != 0).as(version).isEqualTo(old);
      }
    }
  }

  @Test
  void explainsMisuse() throws Exception {
    assertRefused(sandbox.run(IN_CHECKOUT), "Usage: ringway COMMAND");
    assertRefused(sandbox.run(IN_CHECKOUT, "-jar", "app.jar"), "ringway java -jar");
    assertRefused(sandbox.run(IN_CHECKOUT, "doctor", "now"), "only -Dname=value");
  }

  private static void assertRefused(Result result, String cause) {
    assertThat(result.status()).isEqualTo(2);
    assertThat(result.errors()).contains(cause);
  }
}
