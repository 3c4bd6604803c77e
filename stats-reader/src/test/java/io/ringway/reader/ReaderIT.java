package io.ringway.reader;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The packaged command against writers in processes of their own. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@Tag("slow")
class ReaderIT {
  private static final String LAUNCHER =
      Path.of("../bin/ringway-stats").toAbsolutePath().toString();

  @TempDir Path dir;
  private final List<Process> started = new ArrayList<>();

  @AfterEach
  void endProcesses() {
    started.forEach(Process::destroyForcibly);
  }

  @Test
  void knownRateIsReadWithinFivePercent() throws Exception {
    Process writer = writer();
    List<JsonObject> lines = finish(reader("watch", "-i", "2.5", "-c", "1", "-f", "json")).json();
    assertThat(lines).hasSize(1);
    JsonObject line = lines.get(0);
    assertThat(line.get("pid").getAsLong()).isEqualTo(writer.pid());
    assertThat(line.get("interval_seconds").getAsDouble()).isGreaterThanOrEqualTo(2.5);
    assertThat(line.getAsJsonObject("rates").get("rx_bytes").getAsDouble())
        .isCloseTo((double) SteadyWriter.BYTES_PER_SECOND, withinPercentage(5));
    assertThat(line.getAsJsonObject("totals").get("tx_bytes").getAsLong())
        .isEqualTo(100L * SteadyWriter.SHORT_CONNECTIONS);
  }

  @Test
  @Tag("smoke")
  void watchSaysThatTheProcessExitedAndNoFileIsLeft() throws Exception {
    Process writer = writer();
    Process watch = runningWatch();
    writer.getOutputStream().close();
    Run run = finish(watch);
    assertThat(run.status()).isZero();
    assertThat(run.err()).hasLineCount(1).contains("pid " + writer.pid(), "has ended");
    writer.waitFor();
    assertThat(dir).isEmptyDirectory();
  }

  @Test
  void killedProcessStaysReadableUntilCleaned() throws Exception {
    Process killed = writer();
    Process watch = runningWatch();
    Process survivor = writer();
    Run.in(dir, "show").assertFailed(1, "several", "pid " + killed.pid(), "pid " + survivor.pid());

    killed.destroyForcibly().waitFor();

    assertThat(finish(watch).err()).contains("has ended without closing");
    assertThat(Run.in(dir, "list").out())
        .containsPattern(killed.pid() + " +dead .*SteadyWriter")
        .containsPattern(survivor.pid() + " +live");
    assertThat(Run.in(dir, "explain --pid " + killed.pid()).out())
        .contains("now dead", "short_connection: 50000 sockets");
    assertThat(Run.in(dir, "clean").out()).hasLineCount(1).contains("/" + killed.pid() + "-");
    assertThat(Run.in(dir, "show -f json").json().get(0).get("pid").getAsLong())
        .isEqualTo(survivor.pid());
  }

  @Test
  void watchEndsWhenItsPipeCloses() throws Exception {
    writer();
    Process watch = runningWatch();
    watch.getInputStream().close();
    assertThat(watch.waitFor()).isZero();
  }

  @Test
  void terminalGetsRedrawsAndSparklinesThatFitAndHonourNoColor() throws Exception {
    writer();
    ProcessBuilder script =
        new ProcessBuilder(
            "script",
            "-qec",
            "stty cols 70 rows 20; \"$READER\" watch -v all -i 0.1 -c 2",
            "/dev/null");
    script
        .environment()
        .putAll(Map.of("READER", LAUNCHER, "TERM", "xterm", "SHELL", "/bin/sh", "NO_COLOR", "1"));
    String screen = finish(start(script)).out();
    assertThat(screen).contains("\033[H", "█", "MiB").doesNotContainPattern("\033\\[[0-9;]*m");
    assertThat(screen.replaceAll("\033\\[[?0-9]*[A-Za-z]", "").lines())
        .allMatch(line -> line.length() <= 70);
  }

  @Test
  @Tag("smoke")
  void versionAndCompletionComeFromTheJar() throws Exception {
    assertThat(finish(reader("--version")).out()).matches("ringway-stats \\d+\\.\\d+.*\n");
    assertThat(finish(reader("generate-completion")).out()).contains("--interval", "sockets");
  }

  @Test
  @Tag("smoke")
  void buildLeavesTheManPageAndShipsNoGenerator() throws Exception {
    String version = finish(reader("--version")).out().strip().replace("ringway-stats ", "");
    assertThat(Path.of("target/ringway-stats.1"))
        .hasContent(ManPage.of(ManPage.commands(), version));
    try (JarFile jar = new JarFile("target/ringway-stats.jar")) {
      assertThat(jar.stream().map(JarEntry::getName)).noneMatch(name -> name.contains("ManPage"));
    }
  }

  private Process runningWatch() throws IOException {
    Process watch = reader("watch", "-i", "0.1");
    assertThat(watch.inputReader().readLine()).startsWith("TIME");
    return watch;
  }

  private Process writer() throws IOException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Process writer =
        start(
            new ProcessBuilder(
                java,
                "-cp",
                System.getProperty("java.class.path"),
                SteadyWriter.class.getName(),
                dir.toString()));
    assertThat(writer.inputReader().readLine()).isEqualTo("ready");
    return writer;
  }

  private Process reader(String... args) throws IOException {
    ProcessBuilder command = new ProcessBuilder(LAUNCHER);
    command.command().addAll(List.of(args));
    return start(command);
  }

  private Process start(ProcessBuilder command) throws IOException {
    command.environment().put("RINGWAY_STATS_DIR", dir.toString());
    command.environment().put("JAVA_HOME", System.getProperty("java.home"));
    command.environment().remove("JAVA_TOOL_OPTIONS");
    Process process = command.start();
    started.add(process);
    return process;
  }

  private static Run finish(Process process) throws Exception {
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new Run(
        process.waitFor(), out, new String(process.getErrorStream().readAllBytes(), UTF_8));
  }
}
