package io.ringway.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;

import io.ringway.benchmarks.suite.pair.Bridge;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramLogReader;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(300)
@Tag("slow")
class SuiteIT {
  @TempDir Path folder;

  @Test
  void packagedSuiteFindsRingwayMeasuresOnRingsAndWritesItsFiles() throws Exception {
    Invocation run =
        java(
            "suite",
            "--only=blocking",
            "--rounds=2",
            "--seconds=0.1",
            "--warm-up=0.1",
            "--patience=90");

    assertThat(run.status()).as(run.out() + run.err()).isZero();
    assertThat(run.out())
        .containsPattern("at most 2.5x +\\| (met|missed)")
        .containsPattern("Ringway TCP blocking .*\\| rings ");
    assertThat(folder.resolve("report.md")).hasContent(run.out());
    assertThat(folder.resolve("percentiles.svg"))
        .content()
        .contains("Ringway TCP blocking", "floor");
    try (HistogramLogReader log =
        new HistogramLogReader(folder.resolve("histograms/floor.hlog").toFile())) {
      assertThat(((Histogram) log.nextIntervalHistogram()).getTotalCount()).isPositive();
      assertThat(log.nextIntervalHistogram()).isNotNull();
      assertThat(log.nextIntervalHistogram()).isNull();
    }
  }

  @Test
  void ringwayLeftOnTheKernelIsCalledOut() throws Exception {
    Invocation run =
        java(
            "suite",
            "--only=small-writes",
            "--rounds=1",
            "--seconds=0.1",
            "--warm-up=0.1",
            "--patience=8",
            "-J-Dringway.upgrade=off");

    assertThat(run.status()).isEqualTo(1);
    assertThat(run.out()).contains("Ringway 64 B writes: NOT ON RINGS", "-Dringway.upgrade=off");
  }

  @Test
  void rowsAcrossABridgeShowTheirRoutes() throws Exception {
    if (!Boolean.parseBoolean(System.getenv("CI"))) {
      assumeThat(Bridge.obstacle()).isEmpty();
    }
    Invocation run =
        java(
            "suite",
            "--only=bridge",
            "--rounds=1",
            "--seconds=0.1",
            "--warm-up=0.1",
            "--patience=90");

    assertThat(run.status()).as(run.out() + run.err()).isZero();
    assertThat(run.out())
        .containsPattern("Ringway TCP selector, bridge, shared folder .*\\| rings ")
        .containsPattern("JDK TCP selector, bridge, no folder .*\\| kernel ");
  }

  @Test
  void demoPrintsEveryComparison() throws Exception {
    Invocation run = java("demo");

    assertThat(run.status()).as(run.out() + run.err()).isZero();
    assertThat(run.out().lines().filter(line -> line.matches(".*x (faster|slower).*"))).hasSize(6);
    assertThat(run.out()).contains("first three seconds");
  }

  private Invocation java(String... args) throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-jar",
                "target/ringway-benchmarks.jar"));
    command.addAll(List.of(args));
    command.add("--out=" + folder);
    Path out = folder.resolve("stdout");
    Path err = folder.resolve("stderr");
    Process process =
        new ProcessBuilder(command)
            .redirectOutput(out.toFile())
            .redirectError(err.toFile())
            .start();
    try {
      return new Invocation(process.waitFor(), Files.readString(out), Files.readString(err));
    } finally {
      process.destroy();
    }
  }
}
