package io.ringway.internal.device.xdp;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.internal.config.Settings;
import io.ringway.internal.os.XdpSocket;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.SegmentFile;
import io.ringway.internal.stats.Slot;
import io.ringway.internal.stats.Stats;
import io.ringway.internal.stats.StatsFolder;
import io.ringway.internal.trace.Output;
import io.ringway.internal.trace.Tracer;
import io.ringway.internal.wire.Envelope;
import io.ringway.internal.wire.FrameParser;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real receive queue, with the test in the kernel's place. */
class UnknownFlowTest implements Output {
  private static final int DEPTH = 4;
  private static final int PRODUCER = 0;
  private static final int CONSUMER = 4;
  private static final int FLAGS = 8;
  private static final int ENTRIES = 64;

  private final XdpSocket.Ring receiveRing = ring();
  private final XdpSocket.Ring fillRing = ring();
  private final ByteBuffer frames = ByteBuffer.allocateDirect(DEPTH * Umem.CHUNK_BYTES);

  @Test
  void aFrameWhoseSocketHasGoneIsADropWithAnEntryThatNamesBothEnds(@TempDir Path folder)
      throws IOException {
    Stats stats = Stats.open(Optional.of(folder), 1, this::warn);
    RxQueue queue = queue(stats);
    int length =
        new Envelope(1, 2, 0x0A00_0002, 0x0A00_0001, 5000, 0, 64).seal(frames, 0, 7000, 8, 0);
    receiveRing.memory().putInt(ENTRIES + Long.BYTES, length).putInt(PRODUCER, 1);

    assertThat(queue.poll()).isEqualTo(1);
    assertThat(stats.snapshot().total(Counter.RING_SOFTWARE_DROPS)).isEqualTo(1);
    assertThat(stats.snapshot().total(Counter.RING_ERROR_COMPLETIONS)).isZero();
    assertThat(SegmentFile.open(new StatsFolder(folder).files().get(0)).errors())
        .singleElement()
        .asString()
        .contains("unknown_flow", "10.0.0.2:5000", "eth0: no socket for 10.0.0.1:7000");
    assertThat(fillRing.memory().getInt(PRODUCER)).as("its buffer is back").isEqualTo(DEPTH + 1);
  }

  private static XdpSocket.Ring ring() {
    ByteBuffer memory = ByteBuffer.allocateDirect(4096).order(ByteOrder.nativeOrder());
    return new XdpSocket.Ring(memory, PRODUCER, CONSUMER, FLAGS, ENTRIES, DEPTH);
  }

  private RxQueue queue(Stats stats) {
    Object socket =
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {XdpSocket.class},
            (proxy, method, arguments) ->
                switch (method.getName()) {
                  case "frames" -> frames;
                  case "receiveRing" -> receiveRing;
                  case "fillRing" -> fillRing;
                  default -> throw new UnsupportedOperationException(method.getName());
                });
    Tracer tracer = new Tracer(Settings.of(Map.of()), stats, this);
    Slot counters = stats.openQueue("eth0 rx 0");
    ErrorCompletions errors = new ErrorCompletions("eth0", counters, tracer.errors());
    return new RxQueue(
        (XdpSocket) socket, new FrameParser(false), new FlowTable(null, 0), errors, counters);
  }

  @Override
  public void warn(String message) {
    throw new AssertionError(message);
  }

  @Override
  public void trace(String line) {
    throw new AssertionError(line);
  }
}
