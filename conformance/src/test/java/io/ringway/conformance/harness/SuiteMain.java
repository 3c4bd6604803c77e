package io.ringway.conformance.harness;

import io.ringway.conformance.harness.Suite.Outcome;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.stream.Stream;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestExecutionResult.Status;
import org.junit.platform.engine.discovery.ClassNameFilter;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** The child's side of {@link Suite}: prints a line for each outcome. */
final class SuiteMain implements TestExecutionListener {
  static final String OUTCOME = "outcome ";
  static final String END = "end";
  static final String SET_UP = "conformance.setUp";

  private final PrintStream parent = System.out;

  public static void main(String[] arguments) throws Exception {
    SuiteMain reporter = new SuiteMain();
    System.setOut(System.err);
    String setUp = System.getProperty(SET_UP);
    if (setUp != null) {
      Class.forName(setUp).asSubclass(Runnable.class).getConstructor().newInstance().run();
    }
    LauncherFactory.create()
        .execute(
            LauncherDiscoveryRequestBuilder.request()
                .selectors(
                    Stream.of(arguments[0].split(","))
                        .map(DiscoverySelectors::selectPackage)
                        .toList())
                .filters(ClassNameFilter.includeClassNamePatterns(arguments[1]))
                .configurationParameter("junit.jupiter.execution.timeout.default", "120 s")
                .configurationParameter(
                    "junit.jupiter.execution.timeout.thread.mode.default", "SEPARATE_THREAD")
                .build(),
            reporter);
    reporter.parent.println(END);
    System.in.transferTo(OutputStream.nullOutputStream());
    System.exit(0);
  }

  @Override
  public void executionStarted(TestIdentifier test) {
    System.err.println("starting " + nameOf(test));
  }

  @Override
  public void executionSkipped(TestIdentifier test, String reason) {
    report(test, Status.ABORTED, reason);
  }

  @Override
  public void executionFinished(TestIdentifier test, TestExecutionResult result) {
    if (test.isTest() || result.getStatus() != Status.SUCCESSFUL) {
      StringWriter trace = new StringWriter();
      result.getThrowable().ifPresent(failure -> failure.printStackTrace(new PrintWriter(trace)));
      report(test, result.getStatus(), trace.toString());
    }
  }

  private void report(TestIdentifier test, Status status, String detail) {
    parent.println(OUTCOME + new Outcome(nameOf(test), status, detail).toLine());
  }

  private static String nameOf(TestIdentifier test) {
    return test.getSource().orElse(null) instanceof MethodSource method
        ? method.getJavaClass().getSimpleName() + "." + test.getLegacyReportingName()
        : test.getDisplayName();
  }
}
