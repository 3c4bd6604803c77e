package io.ringway.conformance.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.platform.engine.TestExecutionResult.Status;
import org.opentest4j.TestAbortedException;

/** Runs JUnit tests in a child JVM and brings their outcomes back. */
public final class Suite {
  private Suite() {}

  /** What became of one test, or of a group of tests that could not run. */
  public record Outcome(String test, Status status, String detail) {
    /** A test of this JVM that ends the same way. */
    public DynamicTest replay(String where) {
      String name = test + " (" + where + ")";
      return DynamicTest.dynamicTest(
          name,
          () -> {
            if (status == Status.FAILED) {
              throw new AssertionError(name + ": " + detail);
            } else if (status == Status.ABORTED) {
              throw new TestAbortedException(name + ": " + detail);
            }
          });
    }

    String toLine() {
      return Stream.of(test, status.name(), detail)
          .map(field -> Base64.getEncoder().encodeToString(field.getBytes(UTF_8)))
          .collect(Collectors.joining(" "));
    }

    static Outcome ofLine(String line) {
      List<String> fields =
          Stream.of(line.split(" ", -1))
              .map(field -> new String(Base64.getDecoder().decode(field), UTF_8))
              .toList();
      return new Outcome(fields.get(0), Status.valueOf(fields.get(1)), fields.get(2));
    }
  }

  /**
   * Starts those tests of a package whose class names match a regular expression. Commas separate
   * several packages.
   */
  public static Child start(Jvm jvm, String packageName, String classPattern) throws IOException {
    return jvm.option("-D" + Effort.PROPERTY + "=" + Effort.full())
        .start(SuiteMain.class, packageName, classPattern);
  }

  /** As {@link #start}, in a JVM that first runs a new instance of a public class. */
  public static Child startAfter(
      Class<? extends Runnable> setUp, Jvm jvm, String packageName, String classPattern)
      throws IOException {
    return start(
        jvm.option("-D" + SuiteMain.SET_UP + "=" + setUp.getName()), packageName, classPattern);
  }

  /** Waits for the last test. The child stays alive, so that its stats can be read. */
  public static List<Outcome> outcomes(Child suite) throws IOException, InterruptedException {
    List<Outcome> outcomes = new ArrayList<>();
    for (String line = suite.nextLine(); !line.equals(SuiteMain.END); line = suite.nextLine()) {
      if (!line.startsWith(SuiteMain.OUTCOME)) {
        throw new AssertionError("the JVM itself spoke: " + line + "\n" + suite.standardError());
      }
      outcomes.add(Outcome.ofLine(line.substring(SuiteMain.OUTCOME.length())));
    }
    assertThat(outcomes).as("tests found").isNotEmpty();
    return outcomes;
  }
}
