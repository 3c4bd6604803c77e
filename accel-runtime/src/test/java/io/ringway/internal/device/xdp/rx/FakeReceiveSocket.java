package io.ringway.internal.device.xdp.rx;

import io.ringway.internal.config.Settings;
import io.ringway.internal.device.xdp.bpf.ErrorCompletions;
import io.ringway.internal.device.xdp.bpf.KernelRing;
import io.ringway.internal.device.xdp.bpf.Umem;
import io.ringway.internal.os.XdpSocket;
import io.ringway.internal.stats.writer.Slot;
import io.ringway.internal.stats.writer.Stats;
import io.ringway.internal.trace.Output;
import io.ringway.internal.trace.Tracer;
import io.ringway.internal.wire.FrameParser;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Real rings for receiving, with the test in the driver's place. */
public class FakeReceiveSocket implements XdpSocket, Output {
  static final int DEPTH = 4;

  private static final int PRODUCER = 0;
  private static final int CONSUMER = 4;
  private static final int FLAGS = 8;
  private static final int ENTRIES = 64;

  public final List<Long> buffersAtBind = new ArrayList<>();
  public boolean zeroCopy;
  public long drops;
  public long emptyLooks;
  public int wakeUps;

  private final Ring receiveRing = newRing();
  private final Ring fillRing = newRing();
  private final ByteBuffer frames = ByteBuffer.allocateDirect(DEPTH * Umem.CHUNK_BYTES);

  public RxQueue queue(Stats stats) {
    Tracer tracer = new Tracer(Settings.of(Map.of()), stats, this);
    Slot counters = stats.openQueue("eth0 rx 0");
    ErrorCompletions errors = new ErrorCompletions("eth0", counters, tracer.errors());
    return new RxQueue(this, new FrameParser(false), new FlowTable(null, 0), errors, counters);
  }

  /** Hands over the first bytes of the next frame. */
  void receive(int length) {
    KernelRing ring = KernelRing.ofDescriptors(receiveRing);
    int position = ring.producedAcquire();
    ring.putAddress(position, (long) (position % DEPTH) * Umem.CHUNK_BYTES);
    ring.putLength(position, length);
    ring.produceRelease(position + 1);
  }

  int buffersPosted() {
    return fillRing.memory().getInt(PRODUCER);
  }

  public void askForWakeUp() {
    fillRing.memory().putInt(FLAGS, 1);
  }

  private static Ring newRing() {
    ByteBuffer memory = ByteBuffer.allocateDirect(4096).order(ByteOrder.nativeOrder());
    return new Ring(memory, PRODUCER, CONSUMER, FLAGS, ENTRIES, DEPTH);
  }

  @Override
  public void bind(int interfaceIndex, int queue, boolean tryZeroCopy) {
    zeroCopy = tryZeroCopy;
    for (int position = 0; position < buffersPosted(); position++) {
      buffersAtBind.add(KernelRing.ofAddresses(fillRing).address(position));
    }
  }

  @Override
  public boolean isZeroCopy() {
    return zeroCopy;
  }

  @Override
  public int fd() {
    return -1;
  }

  @Override
  public ByteBuffer frames() {
    return frames;
  }

  @Override
  public Ring fillRing() {
    return fillRing;
  }

  @Override
  public Ring receiveRing() {
    return receiveRing;
  }

  @Override
  public Ring sendRing() {
    throw new UnsupportedOperationException();
  }

  @Override
  public Ring completionRing() {
    throw new UnsupportedOperationException();
  }

  @Override
  public int wakeSender() {
    throw new UnsupportedOperationException();
  }

  @Override
  public void wakeReceiver() {
    wakeUps++;
  }

  @Override
  public long drops() {
    return drops;
  }

  @Override
  public long emptyFillRingLooks() {
    return emptyLooks;
  }

  @Override
  public void close() {}

  @Override
  public void warn(String message) {
    throw new AssertionError(message);
  }

  @Override
  public void trace(String line) {
    throw new AssertionError(line);
  }
}
