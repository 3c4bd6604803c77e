package io.ringway.benchmarks.peers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
@Timeout(600)
class LibraryRowsIT {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"aeron", "netty", "grpc", "jetty", "kafka"})
  void rowRunsWithEveryContenderOnItsRoute(String id) throws Exception {
    Path output = folder.resolve("output");
    Process suite =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-jar",
                "../benchmarks/target/ringway-benchmarks.jar",
                "suite",
                "--only=" + id,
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
