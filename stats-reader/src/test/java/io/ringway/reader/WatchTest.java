package io.ringway.reader;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.writer.Stats;
import io.ringway.reader.output.Terminal;
import java.io.File;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which screen {@code watch} chooses. The tests in {@code live} read the screens themselves. */
class WatchTest {
  private static final Terminal TERMINAL = new Terminal(new File("/dev/null"), false);
  private static final String WATCH = "watch -i 0.01 -c 1";

  @TempDir Path dir;

  @BeforeEach
  void startProcess() {
    start("first");
  }

  @Test
  void oneProcessIsDescribedInWordsAndItsCountersHaveAViewOfTheirOwn() {
    assertThat(Run.on(TERMINAL, dir, WATCH).out())
        .contains("Accelerated  0.0% of 100 B since the start")
        .doesNotContain("rx_kernel_bytes");
    assertThat(Run.on(TERMINAL, dir, WATCH + " -v counters").out())
        .containsPattern("rx_kernel_bytes +100 B");
  }

  @Test
  void pipeStillGetsARowOfRatesAndShowItsCounters() {
    assertThat(Run.in(dir, WATCH).out()).startsWith("TIME ").hasLineCount(2);
    assertThat(Run.on(TERMINAL, dir, "show").out()).containsPattern("rx_kernel_bytes +100 B");
  }

  @Test
  void severalProcessesGetARowEach() {
    start("second");
    Run run = Run.on(TERMINAL, dir, WATCH);
    assertThat(run.status()).isZero();
    assertThat(run.out()).contains("2 processes, 0 B/s, no loss");
  }

  @ParameterizedTest
  @ValueSource(strings = {" -f json", " -f csv", " -v sockets", " -v counters", " --port 7000"})
  void otherFormatsAndViewsStillNeedOneProcess(String options) {
    start("second");
    Run.on(TERMINAL, dir, WATCH + options).assertFailed(1, "several processes are live");
    Run.on(TERMINAL, dir, WATCH + options + " --all").assertFailed(2, "--all");
  }

  @Test
  void pipeStillNeedsOneProcess() {
    start("second");
    Run.in(dir, WATCH).assertFailed(1, "several processes are live");
    Run.in(dir, WATCH + " --all").assertFailed(2, "--all", "terminal");
  }

  @Test
  void allGivesRowsToOneProcessOrWaitsForTheFirstThatFits() {
    assertThat(Run.on(TERMINAL, dir, WATCH + " --all").out()).contains("1 process, ");
    assertThat(Run.on(TERMINAL, dir, WATCH + " --all --name nobody").out())
        .contains("No live process");
    Run.on(TERMINAL, dir, WATCH + " --name nobody").assertFailed(1, "named 'nobody'");
  }

  private void start(String folder) {
    Stats stats = Stats.open(Optional.of(dir.resolve(folder)), 2, System.err::println);
    SteadyWriter.socket(stats, 7000, Reason.PLAIN_PEER).add(Counter.RX_KERNEL_BYTES, 100);
  }
}
