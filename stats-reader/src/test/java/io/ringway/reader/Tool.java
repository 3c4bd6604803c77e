package io.ringway.reader;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A program of the machine. Its absence skips the test, but fails it in CI. */
final class Tool {
  private Tool() {}

  static Run run(Path scratch, String... command) throws IOException, InterruptedException {
    Path errors = Files.createTempFile(scratch, "stderr", "");
    Process tool;
    try {
      tool = new ProcessBuilder(command).redirectError(errors.toFile()).start();
    } catch (IOException missing) {
      assumeTrue(Boolean.parseBoolean(System.getenv("CI")), "this test needs " + command[0]);
      throw missing;
    }
    String out = new String(tool.getInputStream().readAllBytes(), UTF_8);
    return new Run(tool.waitFor(), out, Files.readString(errors));
  }
}
