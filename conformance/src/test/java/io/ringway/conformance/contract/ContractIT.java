package io.ringway.conformance.contract;

import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Effort;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.Suite;
import io.ringway.conformance.harness.Variant;
import java.io.IOException;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;

class ContractIT {
  @TestFactory
  Stream<DynamicNode> everyVariantKeepsTheContract() {
    return Jdk.all().stream().flatMap(jdk -> variants().map(variant -> run(variant, jdk)));
  }

  private static Stream<Variant> variants() {
    return Effort.full()
        ? Stream.of(
            Variant.JDK, Variant.KERNEL, Variant.STRIDING, Variant.REGULAR, Variant.SMALL_BUFFERS)
        : Stream.of(Variant.STRIDING);
  }

  private static DynamicNode run(Variant variant, Jdk jdk) {
    String name = variant + " on " + jdk;
    Jvm jvm = variant.on(jdk).lifetime(Duration.ofMinutes(10));
    try (Child suite = Suite.start(jvm, Contract.class.getPackageName(), ".*Contract")) {
      return DynamicContainer.dynamicContainer(
          name, Suite.outcomes(suite).stream().map(outcome -> outcome.replay(name)));
    } catch (IOException | InterruptedException e) {
      throw new AssertionError(name, e);
    }
  }
}
