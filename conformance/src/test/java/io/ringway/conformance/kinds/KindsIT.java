package io.ringway.conformance.kinds;

import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.Suite;
import io.ringway.conformance.harness.Variant;
import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

class KindsIT {
  /** {@code -Dconformance.classes=Async.*} runs some of the contracts. */
  private static final String CLASSES =
      ".*\\." + System.getProperty("conformance.classes", ".*Contract");

  /** With no setting, a connection begins on the kernel and moves. */
  @TestFactory
  Stream<DynamicNode> theContractsHoldOnRingsByDefault() {
    return Jdk.all().stream()
        .map(
            jdk ->
                run("rings on " + jdk, Variant.STRIDING.withAgentOn(jdk).set("upgrade", "auto")));
  }

  @TestFactory
  @Tag("slow")
  Stream<DynamicNode> theContractsHoldOnTheJdk() {
    return Jdk.all().stream().map(jdk -> run("plain " + jdk, Variant.JDK.withAgentOn(jdk)));
  }

  @TestFactory
  @Tag("slow")
  Stream<DynamicNode> theContractsHoldOnTheKernelPath() {
    return Jdk.all().stream().map(jdk -> run("kernel on " + jdk, Variant.KERNEL.withAgentOn(jdk)));
  }

  @TestFactory
  @Tag("slow")
  DynamicNode theContractsHoldOnSmallEagerRingsUnderSystemAssertions() {
    return run("small rings", Variant.SMALL_BUFFERS.withAgentOn(Jdk.last()).option("-esa"));
  }

  private static DynamicNode run(String name, Jvm jvm) {
    try (Child suite = Suite.start(jvm, KindsIT.class.getPackageName(), CLASSES)) {
      return DynamicContainer.dynamicContainer(
          name, Suite.outcomes(suite).stream().map(outcome -> outcome.replay(name)));
    } catch (IOException | InterruptedException e) {
      throw new AssertionError(name, e);
    }
  }
}
