package io.ringway.benchmarks.peers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

@Tag("slow")
@Timeout(600)
class LibraryRowsIT {
  @TempDir Path folder;

  @Test
  void partsRunUnderJmh() throws Exception {
    Options briefly =
        new OptionsBuilder()
            .jvmArgs("-javaagent:../../socket-shim/target/ringway.jar")
            .warmupIterations(0)
            .measurementIterations(1)
            .shouldFailOnError(true)
            .verbosity(VerboseMode.SILENT)
            .build();

    assertThat(new Runner(briefly).run())
        .hasSize(2)
        .allSatisfy(part -> assertThat(part.getPrimaryResult().getScore()).isPositive());
  }

  @ParameterizedTest
  @ValueSource(strings = {"aeron", "netty,netty-epoll", "grpc", "jetty", "kafka", "socket,async"})
  void rowRunsWithEveryContenderOnItsRoute(String ids) throws Exception {
    Path output = folder.resolve("output");
    Process suite =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-jar",
                "../target/ringway-benchmarks.jar",
                "suite",
                "--only=" + ids,
                "--rounds=1",
                "--seconds=0.1",
                "--warm-up=0.1",
                "--out=" + folder)
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      assertThat(suite.waitFor()).as(() -> contentOf(output.toFile())).isZero();
      assertThat(output).content().contains("| rings ");
    } finally {
      suite.destroy();
    }
  }
}
