package io.ringway.internal.device.xdp;

import io.ringway.internal.os.ErrnoException;
import io.ringway.internal.os.XdpSocket;
import io.ringway.internal.stats.Source;
import io.ringway.internal.wire.Envelope;
import io.ringway.internal.wire.Headers;
import java.nio.ByteBuffer;
import java.util.concurrent.Executor;
import java.util.function.LongSupplier;

/** Sends an interface's datagrams, all through one queue so that they keep their order. */
final class Sender {
  private static final int SENDS_PER_CALL_IN_A_FLOOD = 8;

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
  Sender(XdpSocket socket, ErrorCompletions errors, Executor soon, LongSupplier nanoClock) {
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
  synchronized boolean send(Envelope envelope, int port, ByteBuffer payload) {
    boolean inFlood = saturation.begin(nanoClock.getAsLong());
    if (down || sendQueue.nextFrame() == SendQueue.FULL) {
      flush();
    }
    int frame = sendQueue.nextFrame();
    if (down || frame == SendQueue.FULL) {
      return false;
    }
    int length = payload.remaining();
    frames.put(frame + Headers.PLAIN_BYTES, payload, payload.position(), length);
    payload.position(payload.position() + length);
    sendQueue.post(envelope.seal(frames, frame, port, length, sendQueue.posted()));
    if (inFlood && !exiting && ++held < SENDS_PER_CALL_IN_A_FLOOD) {
      retrySoon();
    } else {
      flush();
    }
    saturation.end(nanoClock.getAsLong());
    return true;
  }

  /** Sends what a flood has left waiting, and holds nothing back from now on. */
  synchronized void flushAtExit() {
    exiting = true;
    if (held > 0) {
      flush();
    }
  }

  private void flush() {
    held = 0;
    int errno = sendQueue.needsWakeup() ? socket.wakeSender() : 0;
    boolean wasDown = down;
    down = false;
    switch (errno) {
      case 0 -> {}
      case ErrnoException.EAGAIN, ErrnoException.ENOBUFS, ErrnoException.ENOMEM -> retrySoon();
      case ErrnoException.EBUSY -> {
        // The completion that follows looks like any other: this errno is the only sign.
        errors.record(
            "send_dropped",
            Source.UNKNOWN,
            "the driver dropped a datagram",
            sendQueue.blame(sendQueue.taken() - 1, 1, "errno=" + errno));
        retrySoon();
      }
      default -> {
        down = true;
        if (!wasDown) {
          int taken = sendQueue.taken();
          errors.record(
              "send_failed",
              Source.UNKNOWN,
              "errno " + errno + ", as the interface is down or gone",
              sendQueue.blame(taken, sendQueue.posted() - taken, "errno=" + errno));
        }
      }
    }
    completions.poll();
  }

  /** What is left in the ring must not wait for the program's next send. */
  private void retrySoon() {
    if (!retryDue && sendQueue.taken() != sendQueue.posted()) {
      retryDue = true;
      soon.execute(this::retry);
    }
  }

  private synchronized void retry() {
    retryDue = false;
    flush();
  }
}
