package io.ringway.conformance.harness;

import java.io.IOException;
import org.opentest4j.TestAbortedException;

/** Something of the machine that a test needs. Its absence skips the test, but fails it in CI. */
public final class Prerequisite {
  private Prerequisite() {}

  /** Runs a command that works only where the prerequisite is met. */
  public static void run(String need, String... command) {
    try {
      Command.run(command);
    } catch (IOException e) {
      throw missing(need + " (" + e.getMessage() + ")");
    }
  }

  /** The exception for the caller to throw. */
  public static RuntimeException missing(String need) {
    String message = "this test needs " + need;
    return Boolean.parseBoolean(System.getenv("CI"))
        ? new IllegalStateException(message)
        : new TestAbortedException(message);
  }
}
