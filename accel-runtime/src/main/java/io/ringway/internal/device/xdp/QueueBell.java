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
 * One selector's bell for the XDP device: an epoll set. It holds an eventfd, for when another
 * thread fills an inbox. A <em>direct</em> bell's also holds every queue, so that a frame wakes the
 * selector itself and not a thread that must then wake it.
 */
final class QueueBell implements Doorbell {
  private final Pump pump;
  private final Linux linux;
  private final int eventFd;
  private final SelectableChannel channel;
  private final boolean direct;
  private int users;

  // Written under the monitor. The alarms are their own list, so that a full heap loses no wake-up.
  private @Nullable InboxAlarm firstRung;
  private @Nullable InboxAlarm lastRung;
  private volatile boolean hasRung;
  private boolean asleep;
  private boolean signalled;

  private QueueBell(Pump pump, Linux linux, int eventFd, SelectableChannel set, boolean direct) {
    this.pump = pump;
    this.linux = linux;
    this.eventFd = eventFd;
    this.channel = set;
    this.direct = direct;
  }

  /** The waiter's bell, with one more user, or null if there are no descriptors for one. */
  static @Nullable QueueBell join(Doorbells doorbells, Pump pump) {
    QueueBell bell = doorbells.of(pump) instanceof QueueBell existing ? existing : null;
    try {
      if (bell == null) {
        bell = create(doorbells, pump);
        doorbells.add(pump, bell);
      }
      bell.users++;
      return bell;
    } catch (IOException e) {
      if (bell != null) {
        bell.close();
      }
      return null;
    }
  }

  private static QueueBell create(Doorbells doorbells, Pump pump) throws IOException {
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
      return new QueueBell(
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
  synchronized void ring(InboxAlarm alarm) {
    if (!alarm.isListed) {
      alarm.isListed = true;
      if (lastRung == null) {
        firstRung = alarm;
      } else {
        lastRung.next = alarm;
      }
      lastRung = alarm;
    }
    hasRung = true;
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
    if (hasRung) {
      for (InboxAlarm alarm = nextRung(); alarm != null; alarm = nextRung()) {
        alarm.report();
      }
    }
  }

  private synchronized @Nullable InboxAlarm nextRung() {
    InboxAlarm alarm = firstRung;
    if (alarm != null) {
      firstRung = alarm.next;
      alarm.next = null;
      alarm.isListed = false;
    }
    if (firstRung == null) {
      lastRung = null;
      hasRung = false;
    }
    return alarm;
  }

  @Override
  public synchronized boolean arm() {
    setAsleep(true);
    return !hasRung;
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
