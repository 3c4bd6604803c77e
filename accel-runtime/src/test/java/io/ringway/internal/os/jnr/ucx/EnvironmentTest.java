package io.ringway.internal.os.jnr.ucx;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.ringway.internal.os.Ucx;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class EnvironmentTest {
  @Test
  void overridesReplaceAndAddVariablesUntilTheyAreClosed() throws IOException {
    List<String> before = inherited();
    Environment environment = new Environment(Map.of("PATH", "/nowhere", "RINGWAY_EMPTY", ""));
    try (environment) {
      assertThat(inherited())
          .contains("PATH=/nowhere", "RINGWAY_EMPTY=")
          .doesNotContain("PATH=" + System.getenv("PATH"))
          .hasSize(before.size() + 1);
    }
    assertThat(inherited()).isEqualTo(before);
  }

  /** An array that has moved was freed or will be, perhaps under another thread's getenv. */
  @Test
  void startingUcxLeavesTheProcessItsOwnArray() throws IOException {
    long array = Environment.currentArray();
    List<String> before = inherited();
    assumeTrue(
        Boolean.parseBoolean(System.getenv("CI")) || catchThrowable(Ucx::load) == null,
        "this test needs UCX (libucx0)");
    Ucx.load().openWorker("posix").close();
    assertThat(Environment.currentArray()).isEqualTo(array);
    assertThat(inherited()).isEqualTo(before);
  }

  private static List<String> inherited() throws IOException {
    byte[] output =
        new ProcessBuilder("/usr/bin/env", "-0").start().getInputStream().readAllBytes();
    return List.of(new String(output, UTF_8).split("\0", -1));
  }
}
