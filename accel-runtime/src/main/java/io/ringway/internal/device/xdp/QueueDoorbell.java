package io.ringway.internal.device.xdp;

import io.ringway.internal.jdk.JdkInternals;
import io.ringway.internal.os.Linux;
import io.ringway.internal.os.Poller;
import io.ringway.internal.waiting.Doorbell;
import io.ringway.internal.waiting.Doorbells;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.SelectableChannel;
import org.jspecify.annotations.Nullable;

/**
 * One selector's doorbell for the XDP device: an epoll set. It holds an eventfd, for when another
 * thread fills an inbox. A <em>direct</em> doorbell's also holds every queue, so that a frame wakes
 * the selector itself and not a thread that must then wake it.
 */
final class QueueDoorbell implements Doorbell {
  private final Pump pump;
  private final Linux linux;
  private final int eventFd;
  private final SelectableChannel channel;
  private final boolean direct;
  private int users;

  // Written under the monitor. The arms are the ready queue's own nodes, so that a full heap loses
  // no wake-up.
  private @Nullable InboxArm firstReady;
  private @Nullable InboxArm lastReady;
  private volatile boolean hasReady;
  private boolean asleep;
  private boolean signalled;

  private QueueDoorbell(
      Pump pump, Linux linux, int eventFd, SelectableChannel set, boolean direct) {
    this.pump = pump;
    this.linux = linux;
    this.eventFd = eventFd;
    this.channel = set;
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
    Linux linux = Linux.load();
    int eventFd = linux.createEventFd();
    boolean direct = pump.directSleepers.tryAcquire();
    Poller set = null;
    try {
      set = linux.createPoller();
      set.add(eventFd);
      for (int fd : direct ? pump.fds() : new int[0]) {
        set.add(fd);
      }
      return new QueueDoorbell(
          pump,
          linux,
          eventFd,
          JdkInternals.wrapDescriptor(doorbells.provider(), set.fd()),
          direct);
    } catch (IOException e) {
      if (set != null) {
        set.close();
      }
      linux.close(eventFd);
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
      linux.signalEventFd(eventFd);
    }
  }

  @Override
  public SelectableChannel channel() {
    return channel;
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
      linux.drainEventFd(eventFd);
    }
  }

  @Override
  public boolean isObsolete() {
    return users == 0;
  }

  @Override
  public void close() {
    disarm();
    linux.close(eventFd);
    pump.directSleepers.release(direct ? 1 : 0);
    try {
      channel.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
