package io.ringway.internal.device.xdp.rx;

import io.ringway.internal.spi.DatagramEndpoint;
import io.ringway.internal.waiting.Arm;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * One inbox in one selector. Without a doorbell, for want of descriptors, it wakes the whole
 * socket.
 */
final class InboxArm implements Arm {
  private final Inbox inbox;
  private final DatagramEndpoint socket;
  private final @Nullable QueueDoorbell doorbell;
  private final Runnable onReady;
  private final AtomicBoolean armed = new AtomicBoolean();
  private boolean closed;

  // Its place in the doorbell's ready queue, under the doorbell's monitor.
  boolean isQueued;
  @Nullable InboxArm next;

  InboxArm(
      Inbox inbox, DatagramEndpoint socket, @Nullable QueueDoorbell doorbell, Runnable onReady) {
    this.inbox = inbox;
    this.socket = socket;
    this.doorbell = doorbell;
    this.onReady = onReady;
  }

  @Override
  public void armFor(int ops) {
    armed.set(true);
  }

  /** For whichever thread has filled the inbox. */
  void ringIfArmed() {
    if (armed.get() && armed.getAndSet(false)) {
      if (doorbell != null) {
        doorbell.ring(this);
      } else {
        socket.wake();
      }
    }
  }

  void report() {
    if (!closed) {
      onReady.run();
    }
  }

  @Override
  public void close() {
    closed = true;
    inbox.remove(this);
    if (doorbell != null) {
      doorbell.leave();
    }
  }
}
