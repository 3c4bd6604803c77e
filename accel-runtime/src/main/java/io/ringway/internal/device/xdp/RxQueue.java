package io.ringway.internal.device.xdp;

import io.ringway.internal.os.XdpSocket;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Slot;
import io.ringway.internal.stats.Source;
import io.ringway.internal.stats.Text;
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
final class RxQueue {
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

  RxQueue(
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
    for (int frame = 0; frame < fill.depth(); frame++) {
      fill.putAddress(frame, (long) frame * Umem.CHUNK_BYTES);
    }
    fill.produceRelease(fill.depth());
    counters.set(Counter.RING_BUFFERS, fill.depth());
    counters.set(Counter.RING_BUFFERS_POSTED, fill.depth());
  }

  int fd() {
    return socket.fd();
  }

  /** Delivers a batch of frames and returns their number: 0 also if another thread is at it. */
  int poll() {
    if (received.producedAcquire() == received.consumedAcquire()
        || !polling.compareAndSet(false, true)) {
      return 0;
    }
    try {
      return deliverBatch();
    } finally {
      polling.setRelease(false);
    }
  }

  /** Copies the kernel's count of drops, which has this one writer. */
  synchronized void settleDrops() throws IOException {
    counters.set(Counter.RING_OUT_OF_BUFFER_DROPS, socket.drops());
  }

  private int deliverBatch() {
    int first = received.consumedAcquire();
    int count = Math.min(received.producedAcquire() - first, BATCH);
    for (int i = 0; i < count; i++) {
      long address = received.address(first + i);
      deliver(first + i, address, received.length(first + i));
      // Each frame taken is given back, so the fill ring is always one lap ahead.
      repost(first + i, address & -Umem.CHUNK_BYTES);
    }
    received.consumeRelease(first + count);
    fill.produceRelease(first + count + fill.depth());
    if (fill.needsWakeup()) {
      socket.wakeReceiver();
    }
    counters.add(Counter.RING_BUFFERS_CONSUMED, count);
    return count;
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
