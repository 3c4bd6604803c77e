package io.ringway.internal.device.xdp.rx;

import io.ringway.internal.device.xdp.bpf.ErrorCompletions;
import io.ringway.internal.device.xdp.bpf.KernelRing;
import io.ringway.internal.device.xdp.bpf.Umem;
import io.ringway.internal.os.XdpSocket;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Text;
import io.ringway.internal.stats.format.Source;
import io.ringway.internal.stats.writer.Slot;
import io.ringway.internal.wire.FrameParser;
import io.ringway.internal.wire.Verdict;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * One receive queue of an interface. Each frame is copied to its sockets' inboxes and reposted at
 * once, so no socket can hold the queue's buffers. Any thread may poll.
 */
public final class RxQueue {
  private static final int BATCH = 64;

  private final XdpSocket socket;
  private final KernelRing received;
  private final KernelRing fill;
  private final ByteBuffer frames;
  private final FrameParser parser;
  private final FlowTable flows;
  private final ErrorCompletions errors;
  private final Slot counters;
  private final AtomicBoolean polling = new AtomicBoolean();

  public RxQueue(
      XdpSocket socket,
      FrameParser parser,
      FlowTable flows,
      ErrorCompletions errors,
      Slot counters) {
    this.socket = socket;
    this.received = KernelRing.ofDescriptors(socket.receiveRing());
    this.fill = KernelRing.ofAddresses(socket.fillRing());
    this.frames = socket.frames();
    this.parser = parser;
    this.flows = flows;
    this.errors = errors;
    this.counters = counters;
    counters.set(Counter.RING_BUFFERS, fill.depth());
    counters.set(Counter.RING_BUFFERS_POSTED, fill.depth());
  }

  int fd() {
    return socket.fd();
  }

  /** Delivers a batch of frames and returns their number: 0 also if another thread is at it. */
  public int poll() {
    if (received.producedAcquire() == received.consumedAcquire()) {
      wakeStarvedDriver();
      return 0;
    } else if (!polling.compareAndSet(false, true)) {
      return 0;
    }
    try {
      return deliverBatch();
    } finally {
      polling.setRelease(false);
    }
  }

  /** Returns once all that has arrived by now is delivered, by this thread or another. */
  @SuppressWarnings("ThreadPriorityCheck") // The other may need this core to finish.
  void catchUp() {
    int end = received.producedAcquire();
    while (received.consumedAcquire() - end < 0) {
      if (poll() == 0) {
        Thread.yield();
      }
    }
  }

  /** Copies the kernel's count of drops, and adds the NIC's. One thread at a time may call it. */
  public void settleDrops(long missedFrames) throws IOException {
    counters.set(Counter.RING_OUT_OF_BUFFER_DROPS, socket.drops() + missedFrames);
  }

  private int deliverBatch() {
    int first = received.consumedAcquire();
    int count = Math.min(received.producedAcquire() - first, BATCH);
    int taken = 0;
    try {
      while (taken < count) {
        int position = first + taken++;
        long address = received.address(position);
        // Each frame taken is given back, so the fill ring is always one lap ahead.
        repost(position, address & -Umem.CHUNK_BYTES);
        deliver(position, address, received.length(position));
      }
    } finally {
      // Or a report that fails, as on a full heap, would have the batch delivered again and again.
      received.consumeRelease(first + taken);
      fill.produceRelease(first + taken + fill.depth());
      counters.add(Counter.RING_BUFFERS_CONSUMED, taken);
    }
    wakeStarvedDriver();
    return count;
  }

  /** A zero-copy driver that found no buffer waits to be told, and may ask after the last batch. */
  private void wakeStarvedDriver() {
    if (fill.needsWakeup()) {
      socket.wakeReceiver();
    }
  }

  /** Frames mostly keep their order, and a store would take the line that the kernel reads next. */
  private void repost(int position, long frame) {
    if (fill.address(position) != frame) {
      fill.putAddress(position, frame);
    }
  }

  private void deliver(int position, long address, int length) {
    Verdict verdict = parser.parse(frames, (int) address, length);
    if (verdict != Verdict.DATAGRAM) {
      // No other verdict comes after both the address and the port have been read.
      errors.record(
          verdict.name().toLowerCase(Locale.ROOT),
          verdict == Verdict.BAD_UDP_CHECKSUM ? Source.of(parser.sender()) : Source.UNKNOWN,
          "a frame was refused",
          received.blame(
              "rx", position, 1, frames, "position=" + Integer.toUnsignedString(position)));
    } else if (!flows.deliver(parser, frames)) {
      counters.add(Counter.RING_SOFTWARE_DROPS, 1);
      errors.noteUnknownFlow(Source.of(parser.sender()), Text.address(parser.target()));
    }
  }
}
