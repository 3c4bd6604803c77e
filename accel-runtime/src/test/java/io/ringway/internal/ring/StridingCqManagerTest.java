package io.ringway.internal.ring;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.internal.stats.Counter;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StridingCqManagerTest {
  private final TestRing ring = new TestRing(TestRing.STRIDING);

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7})
  void fillerEndsABufferAtEachStrideAndEachPlaceInTheQueue(int stridesUsed) throws Exception {
    // Three entries a round, against a depth of 16: the filler lands on every entry of both laps.
    for (int round = 1; round <= 32; round++) {
      byte[] first = filled(stridesUsed * 64, round);
      byte[] tooLong = filled(8 * 64, -round);
      assertThat(ring.send(first) && ring.send(tooLong)).isTrue();
      assertThat(ring.receive()).isEqualTo(first);
      assertThat(ring.receive()).isEqualTo(tooLong);
      assertThat(ring.counters.get(Counter.RING_FILLERS)).isEqualTo(round);
      assertThat(ring.counters.get(Counter.RING_STRIDES)).isEqualTo(16L * round);
      assertThat(ring.counters.get(Counter.RING_BUFFERS_CONSUMED)).isEqualTo(2L * round);
    }
  }

  @Test
  void bufferThatIsFilledExactlyNeedsNoFiller() throws Exception {
    for (int i = 0; i < 9; i++) {
      ring.send(new byte[64]);
      ring.receive();
    }
    assertThat(ring.counters.get(Counter.RING_FILLERS)).isZero();
    assertThat(ring.counters.get(Counter.RING_BUFFERS_CONSUMED)).isOne();
  }

  @Test
  void fillerCarriesDropsToo() throws Exception {
    ring.send(new byte[1]);
    for (int i = 0; i < 300; i++) {
      ring.writer.drop();
    }
    ring.send(new byte[512]);
    ring.receive();
    ring.receive();
    assertThat(ring.entry(1).get(56)).isNotZero();
    assertThat(ring.reader.dropsInEntries()).isEqualTo(300);
  }

  @Test
  void packetThatNeedsAFillerWaitsForTwoEntries() throws Exception {
    for (int i = 0; i < 15; i++) {
      ring.send(new byte[1]);
    }
    assertThat(ring.send(new byte[65])).isFalse();
    ring.receive();
    assertThat(ring.send(new byte[65])).isTrue();
  }

  @Test
  void fieldsLieWhereTheFormatSays() throws Exception {
    ring.send(new byte[130]);
    ring.send(new byte[500]);
    assertThat(ring.entry(0).getInt(44)).isEqualTo(0x0003_0082);
    assertThat(ring.entry(0).getLong(56)).isEqualTo(0x00ABCDEF_0000_00_21L);
    assertThat(ring.entry(1).getInt(44)).isEqualTo(0x8005_0000);
    assertThat(ring.entry(2).getShort(60)).isEqualTo((short) 1);
    RingLayout layout = ring.layout;
    assertThat(
            new int[] {
              layout.consumedOffset(),
              layout.postedOffset(),
              layout.droppedOffset(),
              layout.rqOffset(),
              layout.cqOffset(),
              layout.buffersOffset(),
              layout.end()
            })
        .containsExactly(0, 8, 128, 256, 384, 4096, 6144);
  }

  private static byte[] filled(int length, int value) {
    byte[] bytes = new byte[length];
    Arrays.fill(bytes, (byte) value);
    return bytes;
  }
}
