package io.ringway.reader;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.DataPath;
import io.ringway.internal.stats.OwnerRequest;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.parser.StatsFolder;
import io.ringway.internal.stats.writer.SocketSlot;
import io.ringway.internal.stats.writer.Stats;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class AccelerationTest {
  @TempDir Path dir;
  private Stats stats;

  @BeforeEach
  void openSegment() {
    stats = Stats.open(Optional.of(dir), 2, System.err::println);
  }

  @Test
  void theCommandReturnsOnlyOnceTheProcessHasAnswered() throws Exception {
    CompletableFuture<Run> run =
        CompletableFuture.supplyAsync(() -> Run.in(dir, "acceleration off"));
    int request;
    while ((request = stats.takeAccelerationRequest()) == OwnerRequest.NONE) {
      Thread.sleep(1);
    }
    assertThat(request).isEqualTo(OwnerRequest.ACCELERATION_OFF);
    assertThat(run).isNotDone();

    stats.showAcceleration(false);
    assertThat(run.get().status()).isZero();
    assertThat(run.get().out()).endsWith("has acceleration off.\n");
  }

  @Test
  void aReleaseWithoutTheSwitchIsNamedAndNotAsked() throws IOException {
    Path segment = new StatsFolder(dir).files().get(0);
    int name = Files.readString(segment, ISO_8859_1).indexOf(Counter.ACCELERATION_ENABLED.key());
    try (RandomAccessFile file = new RandomAccessFile(segment.toFile(), "rw")) {
      file.seek(name);
      file.write('x');
    }
    Run.in(dir, "acceleration off").assertFailed(1, "older Ringway", "ringway.upgrade=off");
    assertThat(OwnerRequest.forAcceleration(segment).isWaiting()).isFalse();
    assertThat(Run.in(dir, "explain").out()).doesNotContain("switched off");
  }

  @Test
  void anUnknownStateOrAnEmptyChoiceFailsInOneLine() {
    Run.in(dir, "acceleration maybe").assertFailed(2, "maybe");
    Run.in(dir, "acceleration off --all --name nobody")
        .assertFailed(1, "no live process named 'nobody'");
  }

  @Test
  void severalProcessesAreAllShownButSwitchedOnlyWithAll() {
    Stats.open(Optional.of(dir.resolve("second")), 2, System.err::println).showAcceleration(false);

    assertThat(Run.in(dir, "acceleration").out())
        .hasLineCount(2)
        .contains("has acceleration on.", "has acceleration off.");
    Run.in(dir, "acceleration off").assertFailed(1, "several", "--pid, or all with --all");
  }

  @Test
  void aHoldHidesASocketsPathAndReasonUntilItEnds() {
    SocketSlot socket = SteadyWriter.socket(stats, 7000, Reason.UPGRADING);
    socket.add(Counter.TX_KERNEL_BYTES, 100);
    socket.holdOnKernel(Reason.PEER_ACCELERATION_OFF);
    socket.path(DataPath.SHM);
    socket.reason(Reason.NONE);
    assertThat(Run.in(dir, "show -v sockets -f json").out())
        .contains("\"path\":\"kernel\",\"reason\":\"peer_acceleration_off\"");

    socket.holdOnKernel(Reason.NONE);
    assertThat(Run.in(dir, "show -v sockets -f json").out())
        .contains("\"path\":\"shm\",\"reason\":\"none\"");
    assertThat(Run.in(dir, "explain").out()).contains("while acceleration is off at either end");
  }
}
