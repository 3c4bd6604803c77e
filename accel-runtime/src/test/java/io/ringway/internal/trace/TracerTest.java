package io.ringway.internal.trace;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.internal.config.Settings;
import io.ringway.internal.ring.FailedCompletion;
import io.ringway.internal.ring.WorkRequest;
import io.ringway.internal.stats.format.Source;
import io.ringway.internal.stats.writer.Stats;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TracerTest implements Output {
  private final List<String> said = new ArrayList<>();

  @Override
  public void warn(String message) {
    said.add(message);
  }

  @Override
  public void trace(String line) {
    said.add(line);
  }

  private Tracer tracer(Map<String, String> settings) {
    return new Tracer(Settings.of(settings), Stats.inMemory(1), this);
  }

  @Test
  void aRequestThatCrossesTheQueuesEndShowsExactlyItsEntries() {
    ByteBuffer queue = ByteBuffer.wrap(HexFormat.of().parseHex("a0a1b0b1c0c1d0d1"));
    WorkRequest request = new WorkRequest("sq", queue, 2, 4 * 1000 + 3, 3);
    FailedCompletion completion = new FailedCompletion("index=0", request, queue);

    tracer(Map.of()).errors().report(null, "any", Source.UNKNOWN, "a\nb", completion);

    assertThat(said.get(0).lines())
        .containsExactly(
            "error any: a?b",
            "  cqe: index=0",
            "  sq[3]: d0 d1",
            "  sq[0]: a0 a1",
            "  sq[1]: b0 b1");
  }

  @Test
  void errorsThatWereNotLoggedAreCountedWhenTheMinuteEnds() {
    Errors errors = tracer(Map.of()).errors();
    for (int i = 0; i < Errors.REPORTS_PER_MINUTE + 7; i++) {
      errors.report(null, "early", Source.UNKNOWN, "", null);
    }
    errors.endMinuteIfDue(System.nanoTime() + TimeUnit.MINUTES.toNanos(1));
    errors.report(null, "late", Source.UNKNOWN, "", null);

    assertThat(said).hasSize(Errors.REPORTS_PER_MINUTE + 2);
    assertThat(said.get(Errors.REPORTS_PER_MINUTE)).startsWith("did not log 7 more errors");
  }

  @Test
  void aLongControlLineIsCutAndStaysText() {
    tracer(Map.of("ringway.log.level", "control"))
        .control(Heading.RX, "p", 9, "\033\n".repeat(600));

    assertThat(said.get(0)).endsWith(" rx control p length=9 " + "?".repeat(1000) + "...");
  }

  @Test
  void aCaptureFileThatCannotBeMadeCostsOneWarning(@TempDir Path folder) {
    tracer(Map.of("ringway.trace.pcap", folder + "/missing/file"));
    tracer(Map.of("ringway.trace.pcap", folder.toString()));

    assertThat(Tracer.isOn()).isFalse();
    assertThat(said)
        .containsExactly(
            "not capturing to " + folder + "/missing/file: no such file or folder",
            "not capturing to " + folder + ": not a regular file");
  }
}
