package io.ringway.internal.stats.parser;

import static io.ringway.internal.stats.Samples.socket;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Proc;
import io.ringway.internal.stats.ProcessInfo;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.Samples;
import io.ringway.internal.stats.writer.Segments;
import io.ringway.internal.stats.writer.Stats;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StatsFolderTest {
  @TempDir Path dir;
  private final List<String> warnings = new ArrayList<>();

  @Test
  void folderAndFileAreForTheUserAlone() throws IOException {
    Path folder = dir.resolve("new/stats");
    open(folder);
    Path file = new StatsFolder(folder).files().get(0);
    assertThat(Files.getPosixFilePermissions(folder))
        .isEqualTo(PosixFilePermissions.fromString("rwx------"));
    assertThat(Files.getPosixFilePermissions(file))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    assertThat(StatsFolder.pidOf(file)).isEqualTo(ProcessHandle.current().pid());
    assertThat(warnings).isEmpty();
  }

  @Test
  void unsafeFolderGivesOneWarningAndCountingGoesOn() throws IOException {
    Path shared = Files.createDirectory(dir.resolve("shared"));
    Files.setPosixFilePermissions(shared, PosixFilePermissions.fromString("rwxrwxrwx"));
    assertFallsBack(shared, "other users can write");
    assertFallsBack(Files.createSymbolicLink(dir.resolve("link"), dir), "symbolic link");
    assertFallsBack(Files.createFile(dir.resolve("file")), "not a folder");
    assertFallsBack(dir.resolve("file/below"), "file/below");
    assertThat(shared).isEmptyDirectory();
  }

  @Test
  void interruptedThreadStillGetsASegmentThatGrows() throws IOException {
    Thread.currentThread().interrupt();
    Stats stats = open(dir);
    for (int i = 0; i < 200; i++) {
      socket(stats, Reason.NONE);
    }
    assertThat(Thread.interrupted()).isTrue();
    assertThat(onlyFile().read().rows()).hasSize(200);
  }

  @Test
  void idleSegmentTakesFewPages() throws Exception {
    socket(open(dir), Reason.NONE);
    Process stat = new ProcessBuilder("stat", "-c", "%b", onlyFile().path().toString()).start();
    long blocks = Long.parseLong(new String(stat.getInputStream().readAllBytes(), UTF_8).strip());
    assertThat(blocks * 512).isLessThan(512 * 1024);
  }

  @Test
  void exitRemovesTheFileAndTellsThoseWhoHaveItMapped() throws IOException {
    Stats stats = open(dir);
    SegmentFile file = onlyFile();
    assertThat(file.process().isLive()).isTrue();
    stats.close();
    socket(stats, Reason.NONE).add(Counter.RX_KERNEL_BYTES, 1);
    stats.close();
    assertThat(dir).isEmptyDirectory();
    assertThat(file.process().isLive()).isFalse();
    assertThat(file.read().total("rx_bytes")).isOne();
  }

  @Test
  void fileCutWhileMappedIsNamedAsSuch() throws IOException {
    open(dir);
    SegmentFile file = onlyFile();
    Files.write(file.path(), new byte[0]);
    assertThatThrownBy(file::read).hasMessageContaining("cut short");
  }

  @Test
  void reusedPidIsDeadAndAForeignPidIsJudgedByItsHeartbeat() {
    ProcessInfo self = ProcessInfo.current();
    long now = System.currentTimeMillis();
    assertThat(process(self.startTicks(), self.pidNamespace(), 0).isLive()).isTrue();
    assertThat(process(self.startTicks() - 1, self.pidNamespace(), now).isLive()).isFalse();
    assertThat(process(1, self.pidNamespace() + 1, now).isLive()).isTrue();
    assertThat(process(self.startTicks(), self.pidNamespace() + 1, now - 11_000).isLive())
        .isFalse();
  }

  @Test
  void startingProcessKeepsOnlyTheNewestDeadSegments() throws IOException {
    long namespace = ProcessInfo.current().pidNamespace();
    for (int i = 1; i <= 5; i++) {
      write("7-" + i + ".stats", process(1, namespace, 0));
    }
    write("8-1.stats", process(1, namespace + 1, System.currentTimeMillis() - 11_000));
    Files.setLastModifiedTime(
        Files.createFile(dir.resolve("99999999-0.stats")), FileTime.fromMillis(0));
    Files.createFile(dir.resolve("99999998-0.stats"));
    Files.createFile(dir.resolve("notes.stats"));

    open(dir).removeDeadSegments();

    assertThat(dir.toFile().list())
        .hasSize(7)
        .contains(
            "7-3.stats", "7-4.stats", "7-5.stats", "8-1.stats", "99999998-0.stats", "notes.stats");
  }

  @Test
  void readerNeverMeetsASegmentHalfWritten() throws IOException {
    var starts =
        CompletableFuture.runAsync(
            () -> {
              for (int i = 0; i < 30; i++) {
                open(dir);
              }
            });
    StatsFolder folder = new StatsFolder(dir);
    while (!starts.isDone()) {
      List<Path> files = folder.files();
      if (!files.isEmpty()) {
        assertThat(SegmentFile.open(files.get(files.size() - 1)).process().exited()).isFalse();
      }
    }
    starts.join();
    assertThat(dir.toFile().list()).hasSize(30).allMatch(name -> name.endsWith(".stats"));
  }

  @Test
  void draftOfAProcessThatDiedStartingIsRemovedOnceOld() throws IOException {
    Path old = Files.createFile(dir.resolve("99999999-0.stats.new"));
    Files.setLastModifiedTime(old, FileTime.fromMillis(0));
    Files.createFile(dir.resolve("99999998-0.stats.new"));
    assertThat(new StatsFolder(dir).removeDead(0)).containsExactly(old);
  }

  @Test
  void draftOfAContainerIsRemovedThoughItsPidIsInUseHere() throws IOException {
    Path old = Files.createFile(dir.resolve("1-0.stats.new"));
    Files.setLastModifiedTime(old, FileTime.fromMillis(0));
    assertThat(new StatsFolder(dir).removeDead(0)).containsExactly(old);
  }

  @Test
  void stickyVolumeGetsAPrivateSubfolderThatMustNotBeALink() throws IOException {
    Files.setAttribute(dir, "unix:mode", 01777);
    Path own = dir.resolve("ringway-" + Proc.effectiveUid());
    Files.createSymbolicLink(own, Files.createDirectory(dir.resolve("bait")));
    assertFallsBack(dir, "symbolic link");
    Files.delete(own);
    open(dir);
    assertThat(new StatsFolder(own).files()).hasSize(1);
    assertThat(Files.getPosixFilePermissions(own))
        .isEqualTo(PosixFilePermissions.fromString("rwx------"));
  }

  @Test
  void heartbeatRenewsTheLockThatReadingItsOwnSegmentCostAProcess() throws IOException {
    Stats stats = open(dir);
    SegmentFile file = onlyFile();
    assertThat(file.hostName()).isEmpty();
    stats.heartbeat();
    assertThat(file.hostName()).isEqualTo(Proc.hostName());
    String lock = "(?s).*WRITE \\d+ \\S+:" + Files.getAttribute(file.path(), "unix:ino") + " .*";
    Path locks = Path.of("/proc/locks");
    assertThat(Files.readString(locks)).matches(lock);
    file.lookAtLock();
    assertThat(Files.readString(locks)).doesNotMatch(lock);
    stats.heartbeat();
    assertThat(Files.readString(locks)).matches(lock);
  }

  @Test
  void storedSegmentWithNoPresenceOpensWhole() throws IOException {
    Path path = Files.write(dir.resolve("1-1.stats"), Samples.versionOne().array());
    try (OpenFolder folder = OpenFolder.open(dir)) {
      SegmentFile file = SegmentFile.open(folder, path);
      assertThat(file.hostName()).isEmpty();
      assertThat(file.isLive()).isFalse();
      assertThat(file.read())
          .usingRecursiveComparison()
          .comparingOnlyFields("totals", "reasons")
          .isEqualTo(SegmentParser.parse(Samples.versionOne()));
      assertThat(file.read().rows()).isNotEmpty();
    }
  }

  private void write(String name, ProcessInfo process) throws IOException {
    Segments.write(Files.createFile(dir.resolve(name)), process, 1);
  }

  private static ProcessInfo process(long startTicks, long namespace, long heartbeatMillis) {
    return new ProcessInfo(
        ProcessHandle.current().pid(), "x", startTicks, namespace, 0, heartbeatMillis, false);
  }

  private void assertFallsBack(Path folder, String cause) {
    warnings.clear();
    Stats stats = open(folder);
    socket(stats, Reason.NONE).add(Counter.RX_KERNEL_BYTES, 3);
    assertThat(warnings)
        .singleElement()
        .asString()
        .contains(cause, "ringway.stats.dir")
        .hasLineCount(1);
    assertThat(stats.snapshot().total("rx_bytes")).isEqualTo(3);
  }

  private SegmentFile onlyFile() throws IOException {
    return SegmentFile.open(new StatsFolder(dir).files().get(0));
  }

  private Stats open(Path folder) {
    return Stats.open(Optional.of(folder), 16_384, warnings::add);
  }
}
