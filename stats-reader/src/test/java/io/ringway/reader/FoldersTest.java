package io.ringway.reader;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import io.ringway.internal.config.LogLevel;
import io.ringway.internal.stats.Proc;
import io.ringway.internal.stats.Protocol;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.SocketState;
import io.ringway.internal.stats.parser.StatsFolder;
import io.ringway.internal.stats.writer.Stats;
import io.ringway.reader.metrics.Metrics;
import io.ringway.reader.source.Folders;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Commands that read several folders. The sockets here are only rows in a segment. */
class FoldersTest {
  @TempDir Path dir;
  @TempDir Path elsewhere;
  private final List<Stats> opened = new ArrayList<>();

  @AfterEach
  void closeSegments() {
    opened.forEach(Stats::close);
  }

  @Test
  void repeatedAndNestedFoldersGiveEachSegmentOnce() {
    open(dir.resolve("pod/a"));
    open(dir.resolve("pod/b"));
    open(elsewhere);
    assertThat(Run.in(dir, "list -f json").json()).hasSize(2);
    String more = " --dir " + elsewhere + " --dir " + dir.resolve("pod") + " --dir " + dir;
    assertThat(Run.in(dir, "list -f json" + more).json()).hasSize(3);
  }

  @Test
  void linksAndFifosAreNeitherReadNorCleaned() throws Exception {
    open(elsewhere);
    Path old = Files.createFile(elsewhere.resolve("99999999-0.stats"));
    Files.setLastModifiedTime(old, FileTime.fromMillis(0));
    Files.createSymbolicLink(dir.resolve("folder"), elsewhere);
    Files.createSymbolicLink(dir.resolve("99999999-0.stats"), old);
    Files.createSymbolicLink(dir.resolve("2-2.stats"), new StatsFolder(elsewhere).files().get(1));
    assertThat(new ProcessBuilder("mkfifo", dir + "/3-3.stats").start().waitFor()).isZero();
    Run list = Run.in(dir, "list");
    assertThat(list.out()).isEmpty();
    assertThat(list.err().lines()).hasSize(3).allMatch(line -> line.endsWith("not a regular file"));
    assertThat(Run.in(dir, "clean").out()).isEmpty();
    assertThat(Run.in(elsewhere, "clean").out().strip()).isEqualTo("removed " + old);
  }

  @Test
  void logLevelWritesNothingBesideALinkOrWhereOthersCanWrite() throws IOException {
    open(dir).showLogLevel(LogLevel.WARN.code());
    Path link =
        Files.createSymbolicLink(elsewhere.resolve("link"), new StatsFolder(dir).files().get(0));
    Run.in(dir, "log-level data --file " + link).assertFailed(1, "it is a link");
    Files.setPosixFilePermissions(dir, PosixFilePermissions.fromString("rwxrwxrwx"));
    Run.in(dir, "log-level data").assertFailed(1, "another user can change");
    assertThat(dir.toFile().list()).hasSize(1);
    assertThat(elsewhere.toFile().list()).hasSize(1);
  }

  @Test
  void oneSegmentCannotChangeTheTypeOfEveryonesMetric() throws IOException {
    open(dir);
    Path real = new StatsFolder(dir).files().get(0);
    byte[] bytes = Files.readAllBytes(real);
    int name = new String(bytes, StandardCharsets.ISO_8859_1).indexOf("ring_error_completions");
    ByteBuffer.wrap(bytes).put(name - 9, (byte) 1); // Its kind, now a gauge.
    Files.write(dir.resolve("1-1.stats"), bytes);
    assertThat(new Metrics(Folders.named(List.of(dir))::read, false, line -> {}).collect())
        .filteredOn(family -> family.getMetadata().getName().endsWith("ring_error_completions"))
        .extracting(family -> family.getClass().getSimpleName())
        .containsExactly("CounterSnapshot");
  }

  @ParameterizedTest
  @CsvSource({
    "REMOTE_PEER, REMOTE_PEER, 192.0.2.2, Neither has",
    "REMOTE_PEER, PEER_NOT_FOUND, 192.0.2.2, This process has no",
    "PEER_NOT_FOUND, REMOTE_PEER, 192.0.2.2, The peer has no",
    "PEER_NOT_FOUND, PEER_NOT_FOUND, 192.0.2.99, the same one in both",
    "PEER_NOT_FOUND, UPGRADE_OFF, 192.0.2.2, It shows upgrade_off"
  })
  void otherEndsReasonSaysWhoLacksTheFolder(
      Reason ours, Reason theirs, String dialled, String words) throws IOException {
    addServer("server", theirs);
    JsonObject finding = whereabouts(ours, dialled);
    assertThat(finding.get("place").getAsString()).isEqualTo("this_host");
    assertThat(finding.get("advice").getAsString()).contains(words);
  }

  @Test
  void socketWithTwoPossibleEndsIsNotPlacedOnThisHost() throws IOException {
    addServer("one network", Reason.REMOTE_PEER);
    addServer("its twin", Reason.REMOTE_PEER);
    boolean seesTheHost = Proc.pidNamespace() == 0xEFFF_FFFCL;
    assertThat(whereabouts(Reason.REMOTE_PEER, "203.0.113.2").get("place").getAsString())
        .isEqualTo(seesTheHost ? "another_host" : "unknown");
  }

  private void addServer(String folder, Reason reason) {
    open(dir.resolve(folder))
        .openSocket(
            Protocol.TCP,
            SocketState.CONNECTED,
            new InetSocketAddress("192.0.2.2", 80),
            new InetSocketAddress("192.0.2.1", 41_000),
            reason);
  }

  private JsonObject whereabouts(Reason reason, String dialled) throws IOException {
    open(elsewhere)
        .openSocket(
            Protocol.TCP,
            SocketState.CONNECTED,
            new InetSocketAddress("192.0.2.1", 41_000),
            new InetSocketAddress(dialled, 80),
            reason);
    Path file = new StatsFolder(elsewhere).files().get(0);
    JsonObject json = Run.in(dir, "explain -f json --file " + file).json().get(0);
    return json.getAsJsonArray("whereabouts").get(0).getAsJsonObject();
  }

  private Stats open(Path folder) {
    Stats stats = Stats.open(Optional.of(folder), 2, System.err::println);
    opened.add(stats);
    return stats;
  }
}
