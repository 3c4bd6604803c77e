package io.ringway.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OptionsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      ping-pong --size 0                   | '0' is not a size from 1 to 16m
      ping-pong --size 17m                 | '17m' is not a size
      ping-pong --seconds NaN              | 'NaN' is not a number of seconds
      ping-pong --seconds -1               | '-1' is not a number of seconds
      ping-pong --rate 0                   | '0' is not a whole number from 1
      ping-pong --wait nap                 | but was 'nap'
      throughput --protocol udp --size 64k | a datagram holds at most 65507 bytes
      server --port 65536                  | '65536' is not a whole number from 0 to 65535
      server --protocol unix               | needs --address
      suite --only spin,spinn              | no row is called 'spinn'; choose from spin, aeron
      suite --rounds 0                     | '0' is not a whole number from 1 to 100
      suite --java-home no-such-jdk        | no-such-jdk has no bin/java
      demo --agent no-such.jar             | no-such.jar is missing
      """)
  void badOptionIsNamedAndExitsTwo(String arguments, String message) {
    Invocation run = Invocation.of(arguments.split(" "));

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains(message).hasLineCount(2);
    assertThat(run.out()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"64,64", "64B,64", "8k,8192", "8 KiB,8192", "1MB,1048576"})
  void sizesTakeBinaryUnits(String text, int bytes) {
    assertThat(new Converters.Size().convert(text)).isEqualTo(bytes);
  }

  @Test
  void listShowsOnlyTheChosenRows() {
    assertThat(Invocation.of("suite", "--list", "--only", "netty").out())
        .contains("JDK Netty epoll", "at most 0.1x")
        .hasLineCount(4);
  }
}
