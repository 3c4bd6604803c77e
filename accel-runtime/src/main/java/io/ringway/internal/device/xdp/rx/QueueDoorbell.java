package io.ringway.internal.device.xdp.rx;

import io.ringway.internal.os.Linux;
import io.ringway.internal.waiting.Doorbells;
import io.ringway.internal.waiting.EventDoorbell;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * One selector's doorbell for the XDP device, rung when another thread fills an inbox. A
 * <em>direct</em> one also sleeps on every queue, so that a frame wakes the selector itself and not
 * a thread that must then wake it.
 */
final class QueueDoorbell extends EventDoorbell {
  private final Pump pump;
  private final boolean direct;
  private int users;

  // Written under the monitor. The arms are the ready queue's own nodes, so that a full heap loses
  // no wake-up.
  private @Nullable InboxArm firstReady;
  private @Nullable InboxArm lastReady;
  private volatile boolean hasReady;
  private boolean asleep;
  private boolean signalled;

  private QueueDoorbell(Doorbells doorbells, Pump pump, boolean direct) throws IOException {
    super(Linux.load(), doorbells, direct ? pump.fds() : new int[0]);
    this.pump = pump;
    this.direct = direct;
  }

  /** The selector's doorbell, with one more user, or null if there are no descriptors for one. */
  static @Nullable QueueDoorbell join(Doorbells doorbells, Pump pump) {
    QueueDoorbell doorbell = doorbells.of(pump) instanceof QueueDoorbell existing ? existing : null;
    try {
      if (doorbell == null) {
        doorbell = create(doorbells, pump);
        doorbells.add(pump, doorbell);
      }
      doorbell.users++;
      return doorbell;
    } catch (IOException e) {
      if (doorbell != null) {
        doorbell.close();
      }
      return null;
    }
  }

  private static QueueDoorbell create(Doorbells doorbells, Pump pump) throws IOException {
    boolean direct = pump.directSleepers.tryAcquire();
    try {
      return new QueueDoorbell(doorbells, pump, direct);
    } catch (IOException e) {
      pump.directSleepers.release(direct ? 1 : 0);
      throw e;
    }
  }

  void leave() {
    users--;
  }

  /** Any thread may call it. */
  synchronized void ring(InboxArm arm) {
    if (!arm.isQueued) {
      arm.isQueued = true;
      if (lastReady == null) {
        firstReady = arm;
      } else {
        lastReady.next = arm;
      }
      lastReady = arm;
    }
    hasReady = true;
    if (asleep && !signalled) {
      signalled = true;
      signal();
    }
  }

  @Override
  public void poll() {
    pump.poll();
    if (hasReady) {
      for (InboxArm arm = nextReady(); arm != null; arm = nextReady()) {
        arm.report();
      }
    }
  }

  private synchronized @Nullable InboxArm nextReady() {
    InboxArm arm = firstReady;
    if (arm != null) {
      firstReady = arm.next;
      arm.next = null;
      arm.isQueued = false;
    }
    if (firstReady == null) {
      lastReady = null;
      hasReady = false;
    }
    return arm;
  }

  @Override
  public synchronized boolean arm() {
    setAsleep(true);
    return !hasReady;
  }

  @Override
  public synchronized void disarm() {
    setAsleep(false);
  }

  private void setAsleep(boolean now) {
    if (!direct && now != asleep) {
      pump.dependentSleepers.addAndGet(now ? 1 : -1);
    }
    asleep = now;
  }

  /** A queue stops being readable once it is polled, which follows every wake-up. */
  @Override
  public synchronized void silence() {
    if (signalled) {
      signalled = false;
      super.silence();
    }
  }

  @Override
  public boolean isObsolete() {
    return users == 0;
  }

  @Override
  public void close() {
    disarm();
    pump.directSleepers.release(direct ? 1 : 0);
    super.close();
  }
}
