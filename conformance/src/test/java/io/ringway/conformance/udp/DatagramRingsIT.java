package io.ringway.conformance.udp;

import io.ringway.conformance.harness.Child;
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

class DatagramRingsIT {
  @TestFactory
  Stream<DynamicNode> ringsKeepTheKernelsBehaviour() {
    return Stream.of(
        run(Variant.STRIDING, "auto", Jdk.last()), run(Variant.REGULAR, "eager", Jdk.first()));
  }

  private static DynamicNode run(Variant variant, String upgrade, Jdk jdk) {
    String name = variant + ", " + upgrade + ", on " + jdk;
    Jvm jvm = variant.on(jdk).set("upgrade", upgrade).lifetime(Duration.ofMinutes(5));
    try (Child suite = Suite.start(jvm, Cases.class.getPackageName(), ".*Cases")) {
      return DynamicContainer.dynamicContainer(
          name, Suite.outcomes(suite).stream().map(outcome -> outcome.replay(name)));
    } catch (IOException | InterruptedException e) {
      throw new AssertionError(name, e);
    }
  }
}
