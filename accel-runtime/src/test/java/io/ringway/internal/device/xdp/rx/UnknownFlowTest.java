package io.ringway.internal.device.xdp.rx;

import static io.ringway.internal.device.xdp.rx.FakeReceiveSocket.DEPTH;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.parser.SegmentFile;
import io.ringway.internal.stats.parser.StatsFolder;
import io.ringway.internal.stats.writer.Stats;
import io.ringway.internal.wire.Envelope;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real receive queue, with the test in the kernel's place. */
class UnknownFlowTest {
  private final FakeReceiveSocket socket = new FakeReceiveSocket();

  @Test
  void aFrameWhoseSocketHasGoneIsADropWithAnEntryThatNamesBothEnds(@TempDir Path folder)
      throws IOException {
    Stats stats = Stats.open(Optional.of(folder), 1, socket::warn);
    RxQueue queue = socket.queue(stats);
    Envelope envelope = new Envelope(1, 2, 0x0A00_0002, 0x0A00_0001, 5000, 0, 64);
    socket.receive(envelope.seal(socket.frames(), 0, 7000, 8, 0));

    assertThat(queue.poll()).isEqualTo(1);
    assertThat(stats.snapshot().total(Counter.RING_SOFTWARE_DROPS)).isEqualTo(1);
    assertThat(stats.snapshot().total(Counter.RING_ERROR_COMPLETIONS)).isZero();
    assertThat(SegmentFile.open(new StatsFolder(folder).files().get(0)).errors())
        .singleElement()
        .asString()
        .contains("unknown_flow", "10.0.0.2:5000", "eth0: no socket for 10.0.0.1:7000");
    assertThat(socket.buffersPosted()).as("its buffer is back").isEqualTo(DEPTH + 1);
  }
}
