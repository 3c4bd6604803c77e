package io.ringway.reader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.ringway.internal.stats.Proc;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The packaged command on a host where several users run Ringway. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@Tag("slow")
class OtherUsersIT {
  private static final String JAVA = System.getProperty("java.home") + "/bin/java";
  private static final String ROOT = "";

  /** The JDK may be in root's home, which the other users can pass only with this capability. */
  private static final String PASSING_ANY_FOLDER =
      " --inh-caps +dac_read_search --ambient-caps +dac_read_search";

  @TempDir Path dir;
  private Path volume;
  private final List<Process> started = new ArrayList<>();

  @BeforeEach
  void makeVolume() throws IOException {
    assumeTrue(
        Proc.effectiveUid() == 0 || Boolean.parseBoolean(System.getenv("CI")),
        "this test needs root");
    Files.setAttribute(dir, "unix:mode", 0755);
    volume = Files.createDirectory(dir.resolve("volume"));
    Files.setAttribute(volume, "unix:mode", 01777);
  }

  @AfterEach
  void endProcesses() throws InterruptedException {
    for (Process process : started) {
      process.destroyForcibly().waitFor();
    }
  }

  @Test
  @Tag("smoke")
  void rootSwitchesEveryUsersProcessAndLeavesNoFile() throws Exception {
    writer(4242);
    writer(3_000_000_000L);

    Run off = reader(ROOT, "acceleration off --all --dir " + volume);

    assertThat(off.status()).as(off.err()).isZero();
    assertThat(off.out().lines()).hasSize(2).allMatch(line -> line.endsWith("acceleration off."));
    assertThat(volume.resolve("ringway-4242").toFile().list()).hasSize(1);
  }

  @Test
  void rootWritesNowhereThatTheUserCouldNot() throws Exception {
    Process writer = writer(4242);
    Files.setAttribute(volume.resolve("ringway-4242"), "unix:mode", 0500);

    reader(ROOT, "acceleration off --dir " + volume)
        .assertFailed(1, "pid " + writer.pid(), "was not switched: permission denied");
  }

  @Test
  void rootThatMayNotChangeUserNamesTheProcessAndTheRemedy() throws Exception {
    Process writer = writer(4242);

    reader("setpriv --bounding-set -setuid", "acceleration off --all --dir " + volume)
        .assertFailed(1, "pid " + writer.pid(), "was not switched", "uid 4242", "sudo");
    assertThat(volume.resolve("ringway-4242").toFile().list()).hasSize(1);
  }

  @Test
  void allFailsIfAUsersFolderIsClosedToTheReader() throws Exception {
    Process own = writer(0);
    writer(4242);

    Run off =
        reader(
            "setpriv --bounding-set -dac_override,-dac_read_search",
            "acceleration off --all --dir " + volume);

    assertThat(off.status()).isOne();
    assertThat(off.out()).hasLineCount(1).contains("pid " + own.pid(), "acceleration off");
    assertThat(off.err()).contains("ringway-4242", "no process there was switched", "sudo");
  }

  @Test
  void aUserWhoFindsNothingIsToldOfTheOthers() throws Exception {
    Path host =
        Files.writeString(
            dir.resolve("host"),
            "mount -t tmpfs none /dev/shm && mkdir /dev/shm/ringway-$1 && shift && exec \"$@\"");
    String beside = "unshare --mount sh " + host + " %d " + user(4242);

    reader(beside.formatted(4243), "acceleration off --all").assertFailed(1, "use sudo");
    reader(beside.formatted(4243), "explain").assertFailed(1, "use sudo");
    assertThat(reader(beside.formatted(4242), "explain").err())
        .contains("no stats segment")
        .doesNotContain("sudo");
  }

  private static String user(long uid) {
    return "setpriv --reuid " + uid + " --regid 4242 --clear-groups" + PASSING_ANY_FOLDER;
  }

  private Process writer(long uid) throws IOException {
    List<String> command = words(user(uid));
    command.addAll(
        List.of(
            JAVA,
            "-XX:-UsePerfData",
            "-cp",
            System.getProperty("java.class.path"),
            ObedientWriter.class.getName(),
            volume.toString()));
    Process writer = new ProcessBuilder(command).redirectErrorStream(true).start();
    started.add(writer);
    assertThat(writer.inputReader().readLine()).isEqualTo("ready");
    return writer;
  }

  private Run reader(String wrapper, String arguments) throws Exception {
    List<String> command = words("env -u RINGWAY_STATS_DIR -u JAVA_TOOL_OPTIONS " + wrapper);
    command.addAll(List.of(JAVA, "-XX:-UsePerfData", "-jar", "target/ringway-stats.jar"));
    command.addAll(words(arguments));
    return Tool.run(dir, command.toArray(String[]::new));
  }

  private static List<String> words(String text) {
    return new ArrayList<>(List.of(text.split(" ")));
  }
}
