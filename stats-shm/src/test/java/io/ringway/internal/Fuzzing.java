package io.ringway.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/** A seeded Jazzer run in a JVM of its own. {@code -Dfuzz.runs} makes it longer. */
public final class Fuzzing {
  private static final int FULL_RUNS = 10_000;

  private Fuzzing() {}

  /** Fails if the target throws, or if the parser under test was never reached. */
  public static void run(Class<?> target, Class<?> parser, int maxInputBytes, Path dir)
      throws Exception {
    int runs = Integer.getInteger("fuzz.runs", FULL_RUNS);
    Path log = dir.resolve("jazzer.log");
    Process jazzer =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                // A short run ends before the optimising compiler has paid off.
                "-XX:TieredStopAtLevel=" + (runs < FULL_RUNS ? 1 : 4),
                "-cp",
                System.getProperty("java.class.path"),
                "com.code_intelligence.jazzer.Jazzer",
                "--target_class=" + target.getName(),
                "--instrumentation_includes=" + parser.getPackageName() + ".**",
                "-seed=1",
                "-len_control=0",
                "-max_len=" + maxInputBytes,
                "-runs=" + runs)
            .directory(dir.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      assertThat(jazzer.waitFor(10, TimeUnit.MINUTES)).isTrue();
      String output = new String(Files.readAllBytes(log), UTF_8);
      assertThat(output).contains("Instrumented " + parser.getName(), "DONE");
      assertThat(jazzer.exitValue()).as(output).isZero();
    } finally {
      jazzer.destroyForcibly();
    }
  }
}
