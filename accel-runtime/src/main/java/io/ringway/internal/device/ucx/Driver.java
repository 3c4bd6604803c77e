package io.ringway.internal.device.ucx;

import io.ringway.internal.os.Linux;
import io.ringway.internal.os.Poller;
import io.ringway.internal.os.UcxWorker;
import java.io.IOException;
import java.util.concurrent.locks.LockSupport;

/**
 * The thread that drives the worker when the application does not. It sleeps on the armed wake-up
 * descriptor. While application threads spin it only naps, unarmed, because an armed worker costs a
 * wake-up for each message.
 */
final class Driver extends Thread {
  private static final int NAP_MILLIS = 1;
  private static final long NAP_NANOS = NAP_MILLIS * 1_000_000L;
  private static final int NO_TIMEOUT = -1;

  /** So many polls that found nothing, since the last look, show that somebody is spinning. */
  private static final int SPINNING_POLLS = 16;

  /** Arming may fail while a send waits, and the peer that it waits for may be stopped. */
  private static final int MAX_FAILED_ARMS = 64;

  private enum Next {
    AGAIN,
    NAP,
    SLEEP_BRIEFLY,
    SLEEP,
    STOP
  }

  private final Fabric fabric;
  private final UcxWorker worker;
  private final Poller poller;
  private final int[] ready = new int[1];

  // Guarded by the fabric's lock.
  private Next next = Next.AGAIN;
  private long idlePolls;
  private int failedArms;

  Driver(Fabric fabric, UcxWorker worker, Linux linux) throws IOException {
    super(null, null, "ringway-fabric", 0, false);
    this.fabric = fabric;
    this.worker = worker;
    setDaemon(true);
    setContextClassLoader(null);
    poller = linux.createPoller();
    try {
      poller.add(worker.wakeUpDescriptor());
    } catch (IOException e) {
      poller.close();
      throw e;
    }
  }

  /** Under the lock. */
  void onIdlePoll() {
    idlePolls++;
  }

  /** Under the lock: there is work that raises no event. */
  void rouse() {
    if (next == Next.SLEEP) {
      next = Next.AGAIN;
      worker.signal();
    }
  }

  /** Without the lock: the caller has stopped polling, and is about to sleep. */
  void takeOver() {
    fabric.enter();
    try {
      idlePolls = 0;
      if (next == Next.NAP) {
        next = Next.AGAIN;
        LockSupport.unpark(this);
      }
    } finally {
      fabric.leave();
    }
  }

  @Override
  public void run() {
    while (true) {
      // A program that interrupts every thread must not turn this one's naps into a spin.
      boolean unused = Thread.interrupted();
      try {
        switch (look()) {
          case AGAIN -> Thread.onSpinWait();
          case NAP -> LockSupport.parkNanos(NAP_NANOS);
          case SLEEP_BRIEFLY -> poller.await(ready, NAP_MILLIS);
          case SLEEP -> poller.await(ready, NO_TIMEOUT);
          case STOP -> {
            return;
          }
        }
      } catch (IOException | OutOfMemoryError e) {
        LockSupport.parkNanos(NAP_NANOS);
      }
    }
  }

  private Next look() {
    fabric.enter();
    try {
      next = Next.AGAIN;
      next = fabric.isStopped() ? Next.STOP : drive();
      return next;
    } finally {
      fabric.leave();
    }
  }

  private Next drive() {
    boolean spinning = idlePolls >= SPINNING_POLLS;
    idlePolls = 0;
    fabric.collect();
    boolean drained = fabric.catchUp();
    if (spinning) {
      return Next.NAP;
    }
    if (!drained) {
      failedArms = 0;
      return Next.AGAIN;
    }
    if (!worker.arm()) {
      failedArms = Math.min(failedArms + 1, MAX_FAILED_ARMS);
      return failedArms < MAX_FAILED_ARMS ? Next.AGAIN : Next.NAP;
    }
    failedArms = 0;
    return fabric.isSending() ? Next.SLEEP_BRIEFLY : Next.SLEEP;
  }
}
