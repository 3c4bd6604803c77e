package io.ringway.conformance.differential;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Effort;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.Prerequisite;
import io.ringway.conformance.harness.ProcessStats;
import io.ringway.conformance.harness.Variant;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * The agent leaves no plain socket of these kinds in its JVM, so each sequence is played in two:
 * one with the agent, and one without.
 */
class KindsDifferentialIT {
  private static final int SEQUENCES =
      Integer.getInteger("conformance.sequences", Effort.times(25, 100));

  private final List<Child> children = new ArrayList<>();

  @AfterEach
  void endChildren() throws IOException {
    for (Child child : children) {
      child.close();
    }
  }

  @TestFactory
  Stream<DynamicTest> ringsBehaveAsTheKernelDoes() throws Exception {
    List<DynamicTest> tests = new ArrayList<>();
    for (Jdk jdk : Jdk.all()) {
      // With -Dconformance.variant=JDK, this shows that the JDK repeats itself.
      Variant variant =
          Variant.chosen().orElse(jdk.equals(Jdk.first()) ? Variant.STRIDING : Variant.REGULAR);
      Child plain = start(Variant.JDK.withAgentOn(jdk));
      Child ringway =
          start(
              variant
                  .withAgentOn(jdk)
                  .set("upgrade", "auto")
                  .set("upgrade.after", KindSequence.UPGRADE_AFTER));
      for (String kind : List.of("SOCKET", "ASYNC", "EPOLL", Sequences.DATAGRAM)) {
        long seed = DifferentialIT.SEED * 1_000_000 + (long) tests.size() * SEQUENCES;
        tests.add(
            DynamicTest.dynamicTest(
                kind + " on " + jdk, () -> compare(plain, ringway, variant, kind, seed)));
      }
    }
    return tests.stream();
  }

  private static void compare(
      Child plain, Child ringway, Variant variant, String kind, long firstSeed) throws Exception {
    int onRings = 0;
    long accelerated = 0;
    for (int i = 0; i < SEQUENCES; i++) {
      String request = kind + " " + (firstSeed + i);
      plain.send(request);
      ringway.send(request);
      List<String> expected = outcomesOf(plain);
      Outcomes.assertSame(request, expected, outcomesOf(ringway));
      if (variant.usesRings()) {
        long before = accelerated;
        accelerated = ProcessStats.of(ringway).read().acceleratedBytes();
        onRings += i > 0 && accelerated > before ? 1 : 0;
      }
    }
    if (variant.usesRings()) {
      assertThat(onRings).as("sequences with bytes on rings").isGreaterThan(SEQUENCES / 5);
    }
  }

  private static List<String> outcomesOf(Child child) throws Exception {
    return List.of(child.nextLine().split(Sequences.SEPARATOR, -1));
  }

  private Child start(Jvm jvm) throws IOException {
    List<String> network =
        DifferentialIT.promptNetwork()
            .orElseThrow(() -> Prerequisite.missing("a network namespace of its own"));
    Child child = jvm.prefix(network).start(Sequences.class);
    children.add(child);
    return child;
  }
}
