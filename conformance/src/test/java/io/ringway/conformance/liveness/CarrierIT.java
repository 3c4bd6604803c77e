package io.ringway.conformance.liveness;

import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Jars;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.Suite;
import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** With a single carrier, one virtual thread that kept it would stop all the others. */
class CarrierIT {
  @TestFactory
  Stream<DynamicTest> virtualThreadsThatWaitKeepNoCarrier() {
    return Jdk.withVirtualThreads().stream().flatMap(CarrierIT::run);
  }

  private static Stream<DynamicTest> run(Jdk jdk) {
    Jvm jvm =
        Jvm.on(jdk)
            .option("-javaagent:" + Jars.ringway(), "--enable-native-access=ALL-UNNAMED")
            .option("-Djdk.virtualThreadScheduler.parallelism=1")
            .option("-Djdk.virtualThreadScheduler.maxPoolSize=1");
    try (Child suite = Suite.start(jvm, CarrierIT.class.getPackageName(), ".*CarrierCases")) {
      return Suite.outcomes(suite).stream().map(outcome -> outcome.replay(jdk.toString()));
    } catch (IOException | InterruptedException e) {
      throw new AssertionError(jdk.toString(), e);
    }
  }
}
