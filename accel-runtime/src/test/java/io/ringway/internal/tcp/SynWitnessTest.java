package io.ringway.internal.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HexFormat;
import java.util.OptionalInt;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SynWitnessTest {
  private static final String IPV4 = "45" + "00".repeat(19);
  private static final String IPV6 = "600000000028" + "06" + "00".repeat(33);
  private static final String TCP = "00".repeat(20);
  private static final String LINUX_OPTIONS =
      "020405b4" + "0402" + "080a" + "fedcba98" + "00000000" + "01" + "030307";

  @Test
  void findsTheTimestampBehindOtherOptions() {
    assertThat(timestampOf(IPV4 + TCP + LINUX_OPTIONS)).hasValue(0xfedcba98);
    assertThat(timestampOf(IPV6 + TCP + LINUX_OPTIONS)).hasValue(0xfedcba98);
    assertThat(timestampOf("46" + "00".repeat(23) + TCP + "0101" + "080a0000000700000000"))
        .hasValue(7);
  }

  @Test
  void findsNoneInAnotherOptionsValueOrPastTheEnd() {
    assertThat(timestampOf(IPV4 + TCP + "0204080a" + "01010402" + "01030307")).isEmpty();
    assertThat(timestampOf(IPV4 + TCP + "00" + "080a0000000700000000")).isEmpty();
    assertThat(timestampOf(IPV4 + TCP + "080a00")).isEmpty();
    assertThat(timestampOf("")).isEmpty();
  }

  @Test
  void anyBytesGiveAnAnswer() {
    Random random = new Random(1);
    int found = 0;
    for (int i = 0; i < 100_000; i++) {
      byte[] headers = new byte[random.nextInt(120)];
      random.nextBytes(headers);
      found += SynWitness.timestampOf(headers).isPresent() ? 1 : 0;
    }
    assertThat(found).isBetween(1, 10_000);
  }

  private static OptionalInt timestampOf(String hex) {
    return SynWitness.timestampOf(HexFormat.of().parseHex(hex));
  }
}
