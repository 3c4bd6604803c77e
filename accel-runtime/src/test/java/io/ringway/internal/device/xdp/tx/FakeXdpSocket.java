package io.ringway.internal.device.xdp.tx;

import io.ringway.internal.config.Settings;
import io.ringway.internal.device.xdp.bpf.ErrorCompletions;
import io.ringway.internal.device.xdp.bpf.Umem;
import io.ringway.internal.os.XdpSocket;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.writer.Stats;
import io.ringway.internal.trace.Output;
import io.ringway.internal.trace.Tracer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;

/** Real rings for sending, with the test in the kernel's place. */
final class FakeXdpSocket implements XdpSocket, Output {
  private static final int PRODUCER = 0;
  private static final int CONSUMER = 4;
  private static final int FLAGS = 8;
  private static final int ENTRIES = 64;

  final List<String> warnings = new ArrayList<>();
  final ErrorCompletions errors;

  private final Stats stats = Stats.inMemory(1);
  private final int depth;
  private final IntSupplier onWakeUp;
  private final Ring sendRing;
  private final Ring completionRing;
  private final ByteBuffer frames;

  /** {@code onWakeUp} stands for the system call, and returns its errno. */
  FakeXdpSocket(int depth, IntSupplier onWakeUp) {
    this.depth = depth;
    this.onWakeUp = onWakeUp;
    sendRing = newRing();
    completionRing = newRing();
    frames = ByteBuffer.allocateDirect(2 * depth * Umem.CHUNK_BYTES);
    Tracer tracer = new Tracer(Settings.of(Map.of()), stats, this);
    errors = new ErrorCompletions("eth0", stats.openQueue("q"), tracer.errors());
  }

  long errorCount() {
    return stats.total(Counter.RING_ERROR_COMPLETIONS);
  }

  int posted() {
    return sendRing.memory().getInt(PRODUCER);
  }

  int taken() {
    return sendRing.memory().getInt(CONSUMER);
  }

  void complete(int position) {
    int index = position % depth;
    long address = sendRing.memory().getLong(ENTRIES + 16 * index);
    sendRing.memory().putInt(CONSUMER, position + 1);
    completionRing.memory().putLong(ENTRIES + 8 * index, address).putInt(PRODUCER, position + 1);
  }

  private Ring newRing() {
    ByteBuffer memory =
        ByteBuffer.allocateDirect(ENTRIES + 16 * depth).order(ByteOrder.nativeOrder());
    return new Ring(memory.putInt(FLAGS, 1), PRODUCER, CONSUMER, FLAGS, ENTRIES, depth);
  }

  @Override
  public ByteBuffer frames() {
    return frames;
  }

  @Override
  public Ring sendRing() {
    return sendRing;
  }

  @Override
  public Ring completionRing() {
    return completionRing;
  }

  @Override
  public Ring receiveRing() {
    return newRing();
  }

  @Override
  public Ring fillRing() {
    return newRing();
  }

  @Override
  public int wakeSender() {
    return onWakeUp.getAsInt();
  }

  @Override
  public int fd() {
    return -1;
  }

  @Override
  public long drops() {
    return 0;
  }

  @Override
  public long emptyFillRingLooks() {
    return 0;
  }

  @Override
  public boolean isZeroCopy() {
    return false;
  }

  @Override
  public void bind(int interfaceIndex, int queue, boolean tryZeroCopy) {}

  @Override
  public void wakeReceiver() {}

  @Override
  public void close() {}

  @Override
  public void warn(String message) {
    warnings.add(message);
  }

  @Override
  public void trace(String line) {
    throw new AssertionError(line);
  }
}
