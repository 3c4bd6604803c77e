package io.ringway.conformance.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Effort;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.ProcessStats;
import io.ringway.conformance.harness.Variant;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.parser.Snapshot;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("slow")
class RacesIT {
  @ParameterizedTest
  @MethodSource("io.ringway.conformance.harness.Jdk#all")
  void closeAndInterruptRaceSafelyWithReadWriteSelectAndUnmapping(Jdk jdk) throws Exception {
    int rounds = Effort.times(500, 5000);
    try (Child races =
        Variant.STRIDING.on(jdk).set("stats.sockets", 64).start(Races.class, rounds)) {
      ProcessStats stats = ProcessStats.of(races);
      races.finish();

      assertThat(races.standardError()).doesNotContain("a service task failed");
      Snapshot last = stats.read();
      assertThat(last.total(Counter.RING_ERROR_COMPLETIONS)).isZero();
      assertThat(last.reasons())
          .filteredOn(tally -> tally.key().equals(Reason.NONE.key()))
          .singleElement()
          .satisfies(upgraded -> assertThat(upgraded.sockets()).isGreaterThan(rounds));
    }
  }
}
