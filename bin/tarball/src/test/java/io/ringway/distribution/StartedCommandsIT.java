package io.ringway.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.distribution.Sandbox.Result;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What a start script runs beside its program works as it does without the launcher. */
@Tag("slow")
class StartedCommandsIT {
  private static final String JAVAS = "io.ringway.distribution.Sandbox#javas";
  private static final Path LAUNCHER = Path.of(System.getProperty("checkout"), "bin/ringway");

  /** Each reads what {@code java -version} said from the file "said", and prints one line. */
  private static final String FIRST_TEXT_READERS =
      """
      head -n 1 said | cut -d '"' -f 2
      awk -F '"' 'NR == 1 {print $2}' said
      grep -o '"[^"]*"' said | head -n 1
      grep -Eo '[0-9]+[.0-9]*' said | head -n 1
      """;

  private static final String VERSION_LINE_READERS =
      """
      awk -F '"' '/version/ {print $2}' said
      grep -i version said | awk '{print $3}'
      sed -En 's/.* version "([0-9]*).*$/\\1/p' said
      """;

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
  void scriptReadsTheVersionOfJavaHome(Path java) throws Exception {
    Path launcher = sandbox.unpack("9's Versions").resolve("bin/ringway");
    sandbox.export("JAVA_HOME", java.getParent().getParent());
    assertReadsTheSame(launcher, java, FIRST_TEXT_READERS + VERSION_LINE_READERS);
  }

  @Test
  @Tag("smoke")
  void scriptReadsTheVersionOfTheJavaOnItsPath() throws Exception {
    Files.createSymbolicLink(folder.resolve("java"), Sandbox.java());
    sandbox.export("JAVA_HOME", "");
    sandbox.export("PATH", folder + ":" + System.getenv("PATH"));
    sandbox.export("RINGWAY_CQ_DEPTH", "invalid, which stops only a program");
    assertReadsTheSame(LAUNCHER, Path.of("java"), FIRST_TEXT_READERS + VERSION_LINE_READERS);
  }

  @Test
  void scriptReadsTheVersionOfAnOlderJvm() throws Exception {
    for (Path java : Sandbox.olderJavas()) {
      sandbox.export("JAVA_HOME", System.getProperty("java.home"));
      assertReadsTheSame(LAUNCHER, java, VERSION_LINE_READERS);
      sandbox.export("JAVA_HOME", java.getParent().getParent());
      assertReadsTheSame(LAUNCHER, java, FIRST_TEXT_READERS);
    }
  }

  @Test
  @Tag("smoke")
  void wrapperNamedJavaRunsOnlyOnce() throws Exception {
    Path wrapper = Files.writeString(folder.resolve("java"), "#!/bin/sh\necho ran \"$@\" >>log\n");
    Files.setPosixFilePermissions(wrapper, PosixFilePermissions.fromString("rwx------"));

    assertThat(sandbox.run(LAUNCHER, wrapper, "Main")).isEqualTo(new Result(0, "", ""));
    assertThat(folder.resolve("log")).hasContent("ran Main");
  }

  @Test
  void olderJvmRunsItsProgramOnTheKernelWithOneLine() throws Exception {
    List<Path> javas = Sandbox.olderJavas();
    Path source =
        Files.writeString(
            folder.resolve("Old.java"),
            """
            class Old {
              public static void main(String[] none) throws Exception {
                System.out.println(java.nio.channels.Selector.open().getClass().getName());
              }
            }
            """);
    String[] arguments = {"--release", "8", "-Xlint:-options", source.toString()};
    assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments)).isZero();

    for (Path java : javas) {
      Result result = withoutTheJvmsNotice(sandbox.run(LAUNCHER, java, "-cp", ".", "Old"));

      assertThat(result.status()).as(result.errors()).isZero();
      assertThat(result.output()).startsWith("sun.nio.ch.");
      assertThat(result.errors()).hasLineCount(1).contains("ringway: ", "older than 17");
      assertToolIsUntouched(java, "keytool -help");
    }
  }

  @ParameterizedTest
  @MethodSource(JAVAS)
  void toolsOfTheJdkSayWhatTheyUsuallyDo(Path java) throws Exception {
    sandbox.export("RINGWAY_CQ_DEPTH", "invalid, which stops only a program");
    for (String tool : List.of("keytool -help", "jar --version", "javac -version", "jcmd -h")) {
      assertToolIsUntouched(java, tool);
    }
  }

  @ParameterizedTest
  @MethodSource(JAVAS)
  void sourceFileIsAProgramAndNoTool(Path java) throws Exception {
    Files.writeString(
        folder.resolve("Script.java"),
        """
        class Script {
          public static void main(String[] none) {
            System.out.println(java.nio.channels.spi.SelectorProvider.provider().getClass());
          }
        }
        """);

    Result result = sandbox.run(LAUNCHER, java, "-Dapplication.home=/", "Script.java");

    assertThat(result.output()).as(result.errors()).endsWith("RingwaySelectorProvider");
  }

  private void assertReadsTheSame(Path launcher, Path java, String readers) throws Exception {
    String script = "\"$0\" -version 2>said\n" + readers;
    Result plain = sandbox.run("sh", "-c", script, java);

    assertThat(plain.output().lines()).hasSize((int) readers.lines().count());
    assertThat(sandbox.run(launcher, "sh", "-c", script, java)).isEqualTo(plain);
  }

  private void assertToolIsUntouched(Path java, String line) throws Exception {
    Object[] tool = line.split(" ", -1);
    tool[0] = java.resolveSibling(tool[0].toString()).toString();
    Object[] launched = Stream.concat(Stream.of(LAUNCHER), Stream.of(tool)).toArray();

    assertThat(withoutTheJvmsNotice(sandbox.run(launched))).isEqualTo(sandbox.run(tool));
  }

  private static Result withoutTheJvmsNotice(Result result) {
    String errors = result.errors().replaceFirst("^Picked up JAVA_TOOL_OPTIONS.*\n", "");
    return new Result(result.status(), result.output(), errors);
  }
}
