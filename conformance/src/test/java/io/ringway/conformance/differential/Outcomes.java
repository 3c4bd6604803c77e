package io.ringway.conformance.differential;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;

/** Compares what the steps of a sequence came to. */
final class Outcomes {
  private Outcomes() {}

  static void assertSame(String sequence, List<String> expected, List<String> actual) {
    for (int i = 0; i < Math.min(expected.size(), actual.size()); i++) {
      if (!actual.get(i).equals(expected.get(i))) {
        assertThat(actual.get(i))
            .as("%s, after%n  %s%n", sequence, String.join("\n  ", expected.subList(0, i)))
            .isEqualTo(expected.get(i));
      }
    }
    assertThat(actual).as(sequence).hasSameSizeAs(expected);
  }
}
