package io.ringway.conformance.udp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.List;
import org.junit.jupiter.api.Test;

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
