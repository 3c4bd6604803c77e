package io.ringway.conformance.udp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.ringway.conformance.harness.Await;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Scope;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.SocketTimeoutException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a ring keeps of a burst that nobody reads, against the kernel's own queue. */
class Bursts extends Cases {
  private static final int LARGE_BUFFER_BYTES = 4 << 20;

  @Test
  void aBufferRaisedAfterTheFlowHasMovedKeepsTheBurst() throws Exception {
    receiver.setOption(StandardSocketOptions.SO_RCVBUF, LARGE_BUFFER_BYTES);
    assumeTrue(
        receiver.getOption(StandardSocketOptions.SO_RCVBUF) >= LARGE_BUFFER_BYTES,
        "rmem_max is low");
    assertThat(keptOfBurst(sender, receiver, 3000, 1000)).isEqualTo(3000);

    Rings.warmUp(sender, receiver);
    Rings.assertOnRings(
        receiver, () -> assertThat(keptOfBurst(sender, receiver, 3000, 1000)).isEqualTo(3000));
  }

  @Test
  void raisingTheBufferKeepsWhatIsQueuedInOrder() throws Exception {
    for (int i = 0; i < 200; i++) {
      sender.send(number(i), target);
      if (i == 100) {
        receiver.setOption(StandardSocketOptions.SO_RCVBUF, LARGE_BUFFER_BYTES);
      }
    }
    for (int i = 0; i < 200; i++) {
      assertThat(next(receiver)).isEqualTo(i);
    }
  }

  /**
   * Each round starts at another place in the ring. Sizes just over a fraction of a buffer waste
   * most.
   */
  @ParameterizedTest
  @ValueSource(
      ints = {1025, 2049, 4097, 6600, 8193, 11_000, 16_385, 17_000, 32_769, 33_000, 65_507})
  void aRingKeepsAsManyAsTheKernelAndCountsTheRest(int bytes) throws Exception {
    int burst = (2 << 20) / bytes;
    int byKernel = keptByKernel(burst, bytes);
    long[] dropped = {0};
    Rings.assertOnRings(
        receiver,
        () -> {
          for (int round = 0; round < 4; round++) {
            int kept = keptOfBurst(sender, receiver, burst, bytes);
            assertThat(kept).isGreaterThanOrEqualTo(byKernel);
            dropped[0] += burst - kept;
          }
        });
    long socket = Rings.rowOf(receiver).id();
    Await.until(
        dropped[0] + " drops are counted",
        () -> {
          Rings.probe(sender, receiver, target); // Entries carry the count.
          return Rings.snapshot().openRows(Scope.RING).stream()
                  .filter(ring -> ring.socketId() == socket)
                  .mapToLong(ring -> ring.get(Counter.RING_OUT_OF_BUFFER_DROPS))
                  .sum()
              == dropped[0];
        });
  }

  private int keptByKernel(int burst, int bytes) throws IOException {
    DatagramSocket from = plain();
    DatagramSocket to = plain();
    DatagramPacket packet = new DatagramPacket(new byte[bytes], bytes, to.getLocalSocketAddress());
    for (int i = 0; i < burst; i++) {
      from.send(packet);
    }
    // Everything is queued or dropped by now, so the first wait is the end.
    to.setSoTimeout(1);
    int kept = 0;
    try {
      for (; kept < burst; kept++) {
        to.receive(packet);
      }
    } catch (SocketTimeoutException empty) {
      assertThat(kept).isPositive();
    }
    return kept;
  }

  /** Those that are kept must be the first, whole and in order. */
  private static int keptOfBurst(DatagramChannel from, DatagramChannel to, int count, int bytes)
      throws IOException {
    ByteBuffer datagram = ByteBuffer.allocate(bytes);
    for (int i = 0; i < count; i++) {
      from.send(
          datagram.clear().putInt(0, i).putInt(bytes - Integer.BYTES, i), to.getLocalAddress());
    }
    int kept = 0;
    to.configureBlocking(false);
    try (Selector selector = to.provider().openSelector()) {
      to.register(selector, SelectionKey.OP_READ);
      while (selector.selectNow(key -> {}) > 0) {
        if (to.receive(datagram.clear()) != null) {
          assertThat(
                  List.of(
                      datagram.position(),
                      datagram.getInt(0),
                      datagram.getInt(bytes - Integer.BYTES)))
              .containsExactly(bytes, kept, kept);
          kept++;
        }
      }
    }
    to.configureBlocking(true);
    return kept;
  }
}
