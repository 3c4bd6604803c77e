package io.ringway.internal.device.xdp;

import io.ringway.internal.spi.DatagramEndpoint;
import io.ringway.internal.waiting.Arm;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * One inbox in one selector. Without a bell, for want of descriptors, it wakes the whole socket.
 */
final class InboxAlarm implements Arm {
  private final Inbox inbox;
  private final DatagramEndpoint socket;
  private final @Nullable QueueBell bell;
  private final Runnable onReady;
  private final AtomicBoolean armed = new AtomicBoolean();
  private boolean closed;

  // Its place among the bell's alarms that have gone off, under the bell's monitor.
  boolean isListed;
  @Nullable InboxAlarm next;

  InboxAlarm(Inbox inbox, DatagramEndpoint socket, @Nullable QueueBell bell, Runnable onReady) {
    this.inbox = inbox;
    this.socket = socket;
    this.bell = bell;
    this.onReady = onReady;
  }

  @Override
  public void armFor(int ops) {
    armed.set(true);
  }

  /** For whichever thread has filled the inbox. */
  void goOff() {
    if (armed.get() && armed.getAndSet(false)) {
      if (bell != null) {
        bell.ring(this);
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
    if (bell != null) {
      bell.leave();
    }
  }
}
