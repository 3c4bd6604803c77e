package io.ringway.internal.ring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringway.internal.stats.Counter;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What both CQ managers promise. */
@ParameterizedClass
@MethodSource("geometries")
class CqManagerContractTest {
  private final RingGeometry geometry;
  private final TestRing ring;

  CqManagerContractTest(RingGeometry geometry) {
    this.geometry = geometry;
    ring = new TestRing(geometry);
  }

  static List<RingGeometry> geometries() {
    return List.of(TestRing.STRIDING, TestRing.REGULAR);
  }

  @Test
  void zeroedMemoryIsAnEmptyRing() throws Exception {
    assertThat(ring.reader.hasPacket()).isFalse();
    assertThat(ring.receive()).isNull();
  }

  @Test
  void packetsKeepTheirBytesAndOrderPastTheWrapOfTheWqeCounter() throws Exception {
    Random random = new Random(1);
    Queue<byte[]> inFlight = new ArrayDeque<>();
    while (ring.reader.rq.position() < 70_000) {
      if (random.nextBoolean()) {
        byte[] payload = new byte[random.nextInt(geometry.maxPacketBytes() + 1)];
        random.nextBytes(payload);
        if (ring.send(payload)) {
          inFlight.add(payload);
        } else {
          assertThat(inFlight).as("an empty ring has room for any packet").isNotEmpty();
        }
      } else {
        assertThat(ring.reader.hasPacket()).isEqualTo(!inFlight.isEmpty());
        assertThat(ring.receive()).isEqualTo(inFlight.poll());
      }
    }
  }

  @Test
  void theShortcutTakesAWholePacketOrLeavesItAsItWas() throws Exception {
    Random random = new Random(2);
    ByteBuffer target = ByteBuffer.allocate(1 + geometry.maxPacketBytes());
    int shortcuts = 0;
    for (int packet = 1; packet <= 5_000; packet++) {
      byte[] payload = new byte[1 + random.nextInt(geometry.maxPacketBytes())];
      random.nextBytes(payload);
      assertThat(ring.reader.takeWhole(TestRing.FLOW_TAG, target, 1, payload.length)).isZero();
      ring.send(payload);
      assertThat(ring.reader.takeWhole(TestRing.FLOW_TAG + 1, target, 1, payload.length)).isZero();
      assertThat(ring.reader.takeWhole(TestRing.FLOW_TAG, target, 1, payload.length - 1)).isZero();

      int taken = ring.reader.takeWhole(TestRing.FLOW_TAG, target, 1, payload.length);
      byte[] received =
          taken == 0 ? ring.receive() : Arrays.copyOfRange(target.array(), 1, 1 + taken);
      shortcuts += Integer.signum(taken);

      assertThat(received).isEqualTo(payload);
      assertThat(ring.reader.isEmpty()).isTrue();
      assertThat(ring.counters.get(Counter.RING_PACKETS)).isEqualTo(packet);
    }
    assertThat(shortcuts).isEqualTo(5_000 - ring.counters.get(Counter.RING_FILLERS));
  }

  @Test
  void aDatagramInPartsShowsOnlyOnceItIsWhole() throws Exception {
    int part = geometry.maxPacketBytes();
    ring.send(new byte[1]);
    ring.receive();
    assertThat(ring.writer.hasRoomForParts(geometry.rqDepth() * part + 1, part)).isFalse();
    assertThat(ring.writer.hasRoomForParts(2 * part, part)).isTrue();
    for (boolean more : new boolean[] {true, false}) {
      assertThat(ring.reader.hasPacket()).isFalse();
      assertThat(ring.writer.claim(part)).isNotEqualTo(RingWriter.FULL);
      ring.writer.commitPart(part, TestRing.FLOW_TAG, more);
    }
    for (boolean more : new boolean[] {true, false}) {
      assertThat(ring.reader.poll()).isTrue();
      assertThat(ring.reader.hasMore()).isEqualTo(more);
      assertThat(ring.reader.flowTag()).isEqualTo(TestRing.FLOW_TAG);
      ring.reader.release();
    }
  }

  @Test
  void entryOfThePreviousLapIsNotReady() throws Exception {
    for (int i = 0; i < 3 * geometry.cqDepth(); i++) {
      ring.send(new byte[] {(byte) i});
      assertThat(ring.receive()).containsExactly(i);
      assertThat(ring.receive()).isNull();
    }
  }

  @Test
  void drainedQueueMayBeZeroedOnAnyLap() throws Exception {
    for (int i = 0; i < 3 * geometry.cqDepth(); i++) {
      ring.send(new byte[] {(byte) i});
      assertThat(ring.writer.isDrained()).isFalse();
      assertThat(ring.receive()).containsExactly(i);
      assertThat(ring.writer.isDrained()).isTrue();
      ring.memory.put(ring.layout.cqOffset(), new byte[geometry.cqDepth() * Cqe.BYTES]);
      assertThat(ring.receive()).isNull();
    }
  }

  @Test
  void packetStaysCurrentUntilItIsReleased() throws Exception {
    ring.send(new byte[3]);
    ring.send(new byte[5]);
    assertThat(ring.reader.poll()).isTrue();
    assertThat(ring.reader.poll()).isTrue();
    assertThat(ring.reader.packetLength()).isEqualTo(3);
  }

  @Test
  void buffersAreRepostedInBatches() throws Exception {
    TestRing deep =
        new TestRing(new RingGeometry(geometry.strideBytes(), geometry.stridesPerBuffer(), 16, 32));
    byte[] whole = new byte[geometry.bufferBytes()];
    for (int i = 0; i < 16; i++) {
      assertThat(deep.send(whole)).isTrue();
    }
    for (int i = 0; i < 4; i++) {
      assertThat(deep.send(whole)).isFalse();
      deep.receive();
    }
    assertThat(deep.counters.get(Counter.RING_BUFFERS_CONSUMED)).isEqualTo(4);
    for (int i = 0; i < 4; i++) {
      assertThat(deep.send(whole)).isTrue();
    }
    assertThat(deep.send(whole)).isFalse();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 127, 128, 255})
  void flowTagSurvivesDropsInTheSameWord(int drops) throws Exception {
    long total = 0;
    for (int tag : new int[] {0, 1, 0x800000, Cqe.MAX_FLOW_TAG}) {
      drop(drops);
      total += drops;
      ring.send(new byte[1], tag);
      assertThat(ring.reader.poll()).isTrue();
      assertThat(ring.reader.flowTag()).isEqualTo(tag);
      assertThat(ring.reader.dropsInEntries()).isEqualTo(total);
      ring.reader.release();
    }
    assertThat(ring.entry(3).getInt(56)).isEqualTo(drops << 24 | Cqe.MAX_FLOW_TAG);
  }

  @Test
  void dropCountSaturatesAndCarriesItsRemainder() throws Exception {
    drop(600);
    for (long expected : new long[] {255, 510, 600, 600}) {
      ring.send(new byte[1]);
      ring.receive();
      assertThat(ring.counters.get(Counter.RING_OUT_OF_BUFFER_DROPS)).isEqualTo(expected);
    }
  }

  @Test
  void headerSettlesDropsThatNoEntryFollowsAndNoneCountsTwice() throws Exception {
    drop(1000);
    assertThat(ring.reader.settleDrops(1000)).isEqualTo(1000);
    ring.send(new byte[1]);
    ring.receive();
    assertThat(ring.counters.get(Counter.RING_OUT_OF_BUFFER_DROPS)).isEqualTo(1000);
  }

  @Test
  void lengthBeyondTheBufferIsRefused() throws Exception {
    ring.send(new byte[1]);
    ring.entry(0).putShort(46, (short) 513);
    assertThatThrownBy(ring::receive).hasMessage("impossible packet length: 513");
  }

  @Test
  void entryForAnotherBufferIsRefused() throws Exception {
    ring.send(new byte[1]);
    ring.entry(0).putShort(60, (short) 3);
    assertThatThrownBy(ring::receive).hasMessage("impossible WQE counter: 3");
  }

  @Test
  void writerRefusesABufferOutsideTheRing() {
    ring.memory.putInt(ring.layout.rqOffset(), geometry.rqDepth());
    assertThatThrownBy(() -> ring.send(new byte[1])).hasMessageContaining("buffer number");
  }

  private void drop(int packets) {
    for (int i = 0; i < packets; i++) {
      ring.writer.drop();
    }
  }
}
