package io.ringway.internal.device.xdp.tx;

import io.ringway.internal.device.xdp.bpf.ErrorCompletions;
import io.ringway.internal.device.xdp.bpf.Umem;
import io.ringway.internal.os.ErrnoException;
import io.ringway.internal.os.XdpSocket;
import io.ringway.internal.stats.format.Source;
import io.ringway.internal.wire.Envelope;
import io.ringway.internal.wire.Headers;
import java.nio.ByteBuffer;
import java.util.concurrent.Executor;
import java.util.function.LongSupplier;

/**
 * Sends an interface's datagrams, all through one queue so that they keep their order. System calls
 * are made outside the monitor, or a thread that sends flat out would keep the others from it.
 */
public final class FrameSender {
  private static final int SENDS_PER_CALL_IN_A_FLOOD = 8;

  private enum Outcome {
    REFUSED,
    HELD,
    DUE
  }

  private final XdpSocket socket;
  private final ByteBuffer frames;
  private final SendQueue sendQueue;
  private final TxCqManager completions;
  private final ErrorCompletions errors;
  private final Executor soon;
  private final LongSupplier nanoClock;
  private final Saturation saturation;

  private boolean retryDue;
  private boolean down;
  private boolean exiting;
  private int held;

  /** The executor runs a task a moment later, on another thread. */
  public FrameSender(
      XdpSocket socket, ErrorCompletions errors, Executor soon, LongSupplier nanoClock) {
    this.socket = socket;
    this.frames = socket.frames();
    this.sendQueue = new SendQueue(socket);
    this.completions = new TxCqManager(socket, sendQueue, errors);
    this.errors = errors;
    this.soon = soon;
    this.nanoClock = nanoClock;
    saturation = new Saturation(nanoClock.getAsLong());
  }

  /** Returns false, having taken nothing, if the queue is full or the interface is down. */
  public boolean send(Envelope envelope, int port, ByteBuffer payload) {
    Outcome outcome = post(envelope, port, payload);
    if (outcome == Outcome.REFUSED) {
      flush();
      outcome = post(envelope, port, payload);
    }
    if (outcome == Outcome.DUE) {
      flush();
      synchronized (this) {
        saturation.end(nanoClock.getAsLong());
      }
    }
    return outcome != Outcome.REFUSED;
  }

  /** Sends what is left waiting, and holds nothing back from now on. */
  public void flushAtExit() {
    synchronized (this) {
      exiting = true;
    }
    flush();
  }

  /** Stands in for a retry that was lost, as scheduling one takes heap. */
  public void retryIfDue() {
    synchronized (this) {
      if (!retryDue) {
        return;
      }
    }
    retry();
  }

  private synchronized Outcome post(Envelope envelope, int port, ByteBuffer payload) {
    int frame = sendQueue.nextFrame();
    if (down || frame == SendQueue.FULL) {
      return Outcome.REFUSED;
    }
    boolean inFlood = saturation.begin(nanoClock.getAsLong());
    int length = payload.remaining();
    frames.put(frame + Headers.PLAIN_BYTES, payload, payload.position(), length);
    payload.position(payload.position() + length);
    sendQueue.post(envelope.seal(frames, frame, port, length, sendQueue.posted()));
    if (inFlood && !exiting && ++held < SENDS_PER_CALL_IN_A_FLOOD) {
      retrySoon();
      saturation.end(nanoClock.getAsLong());
      return Outcome.HELD;
    }
    held = 0;
    return Outcome.DUE;
  }

  /**
   * Sends what is waiting. A call ends at the first frame that the driver drops, and after 32
   * frames at most.
   */
  public void flush() {
    boolean again = true;
    for (int calls = 0; again && calls <= Umem.SEND_DEPTH; calls++) {
      int takenBefore = sendQueue.taken();
      int postedBefore = sendQueue.posted();
      again = settle(sendQueue.needsWakeup() ? socket.wakeSender() : 0, takenBefore, postedBefore);
    }
  }

  /** Returns whether another call should follow at once. Calls may be settled in any order. */
  private synchronized boolean settle(int errno, int takenBefore, int postedBefore) {
    down = false;
    boolean completed = completions.poll();
    switch (errno) {
      case 0 -> {}
      case ErrnoException.EAGAIN, ErrnoException.ENOBUFS, ErrnoException.ENOMEM -> {
        retrySoon();
        return completed || sendQueue.taken() != takenBefore;
      }
      case ErrnoException.EBUSY -> {
        reportDrop();
        return true;
      }
      default -> {
        down = true;
        giveUpFramesBefore(postedBefore, errno);
      }
    }
    return false;
  }

  /** A dropped frame's completion looks like any other: the errno is the only sign. */
  private void reportDrop() {
    errors.record(
        "send_dropped",
        Source.UNKNOWN,
        "the driver dropped a datagram",
        sendQueue.blame(sendQueue.lastCompleted(), 1, "errno=" + ErrnoException.EBUSY));
  }

  private void giveUpFramesBefore(int end, int errno) {
    int lost = sendQueue.giveUpBefore(end);
    if (lost > 0) {
      errors.record(
          lost,
          "send_failed",
          Source.UNKNOWN,
          "errno " + errno + ", as the interface is down or gone",
          sendQueue.blame(end - lost, lost, "errno=" + errno));
    }
  }

  /** What is left in the ring must not wait for the program's next send. */
  private void retrySoon() {
    if (!retryDue && sendQueue.taken() != sendQueue.posted()) {
      retryDue = true;
      soon.execute(this::retry);
    }
  }

  private void retry() {
    synchronized (this) {
      retryDue = false;
      held = 0;
    }
    flush();
  }
}
