package io.ringway.conformance.udp;

import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.Suite;
import io.ringway.conformance.harness.Variant;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

@Tag("slow")
class BurstsIT {
  @TestFactory
  Stream<DynamicNode> ringsKeepTheKernelsBurst() throws Exception {
    return Stream.concat(run(Variant.STRIDING, "auto"), run(Variant.REGULAR, "eager"));
  }

  private static Stream<DynamicNode> run(Variant variant, String upgrade) throws Exception {
    Jvm jvm = variant.on(Jdk.first()).set("upgrade", upgrade);
    try (Child suite = Suite.start(jvm, Bursts.class.getPackageName(), ".*Bursts")) {
      return Suite.outcomes(suite).stream()
          .map(outcome -> outcome.replay(variant + ", " + upgrade));
    }
  }
}
