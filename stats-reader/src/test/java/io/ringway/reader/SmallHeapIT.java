package io.ringway.reader;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.parser.StatsFolder;
import io.ringway.internal.stats.writer.Stats;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The packaged command, on a sound segment that is too large for its heap. */
@Tag("slow")
class SmallHeapIT {
  private static final int SOCKETS = 20_000;

  @TempDir static Path segments;
  @TempDir Path output;

  @BeforeAll
  static void writeSegment() {
    Stats stats = Stats.open(Optional.of(segments), SOCKETS, System.err::println);
    for (int i = 0; i < SOCKETS; i++) {
      SteadyWriter.socket(stats, 7000, Reason.NONE).add(Counter.RX_KERNEL_BYTES, 1);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"list", "show", "watch", "explain"})
  void segmentThatDoesNotFitIsRefusedInOneLine(String command) throws Exception {
    run("16m", command).assertFailed(1, "the segment does not fit in the reader's heap", "-Xmx");
  }

  @Test
  void reportRefusesItToo() throws Exception {
    Path segment = new StatsFolder(segments).files().get(0);
    run("16m", "report", segment.toString()).assertFailed(1, "the segment does not fit");
  }

  @Test
  void outputThatDoesNotFitIsRefusedInOneLine() throws Exception {
    assertThat(run("48m", "show").out()).contains(SOCKETS + " sockets open");
    run("48m", "show", "--view=all", "--format=json").assertFailed(1, "the output does not fit");
  }

  private Run run(String heap, String... arguments) throws IOException, InterruptedException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    ProcessBuilder command =
        new ProcessBuilder(java, "-Xmx" + heap, "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1");
    command.command().addAll(List.of("-jar", "target/ringway-stats.jar"));
    command.command().addAll(List.of(arguments));
    command.environment().put("RINGWAY_STATS_DIR", segments.toString());
    command.environment().remove("JAVA_TOOL_OPTIONS");
    command.environment().remove("JDK_JAVA_OPTIONS");
    Path out = output.resolve("out");
    Path err = output.resolve("err");
    Process reader = command.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
    try {
      assertThat(reader.waitFor(60, SECONDS)).isTrue();
      return new Run(reader.exitValue(), Files.readString(out), Files.readString(err));
    } finally {
      reader.destroyForcibly();
    }
  }
}
