package io.ringway.internal.device.ucx;

import io.ringway.internal.jdk.OwnThreads;
import io.ringway.internal.os.Linux;
import io.ringway.internal.os.Poller;
import io.ringway.internal.os.UcxWorker;
import io.ringway.internal.waiting.Spinner;
import io.ringway.internal.waiting.Standby;
import java.io.IOException;
import java.util.concurrent.locks.LockSupport;

/**
 * The thread that drives the worker when the application does not. It sleeps on the armed wake-up
 * descriptor. While application threads spin it only naps, unarmed, because an armed worker costs a
 * wake-up for each message.
 */
final class Driver {
  private static final int NAP_MILLIS = 1;
  private static final long NAP_NANOS = NAP_MILLIS * 1_000_000L;
  private static final int NO_TIMEOUT = -1;

  /**
   * Arming may fail while a send waits, and the peer that it waits for may be stopped. It also
   * fails if an event has just come, so even one processor makes a second try.
   */
  private static final int MAX_FAILED_ARMS = Spinner.hasSeveralProcessors() ? 64 : 2;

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
  private final Thread thread;
  private final int[] ready = new int[1];

  /** The thread's alone. */
  private boolean warned;

  // Guarded by the fabric's lock.
  private final Standby standby = Standby.afterASpin();
  private Next next = Next.AGAIN;
  private int failedArms;

  Driver(Fabric fabric, UcxWorker worker, Linux linux) throws IOException {
    this.fabric = fabric;
    this.worker = worker;
    thread = OwnThreads.create("ringway-fabric", this::run);
    poller = linux.createPoller();
    try {
      poller.add(worker.wakeUpDescriptor());
    } catch (IOException e) {
      poller.close();
      throw e;
    }
  }

  void start() {
    thread.start();
  }

  /** Under the lock. */
  void onIdlePoll() {
    standby.onPoll();
  }

  /** Under the lock: there is work that raises no event. */
  void wake() {
    if (next == Next.SLEEP) {
      next = Next.AGAIN;
      worker.signal();
    }
  }

  /** Without the lock: the caller has stopped polling, and is about to sleep. */
  void takeOver() {
    fabric.enter();
    try {
      standby.restart();
      if (next == Next.NAP) {
        next = Next.AGAIN;
        LockSupport.unpark(thread);
      }
    } finally {
      fabric.leave();
    }
  }

  /** Every link of the fabric depends on this thread, so nothing that is thrown may end it. */
  private void run() {
    boolean running = true;
    while (running) {
      try {
        running = turn();
      } catch (IOException | OutOfMemoryError passing) {
        LockSupport.parkNanos(NAP_NANOS);
      } catch (RuntimeException | Error e) {
        warnOnce(e);
        LockSupport.parkNanos(NAP_NANOS);
      }
    }
  }

  /** No switch, whose table is a class that a full heap could leave broken for good. */
  private boolean turn() throws IOException {
    // A program that interrupts every thread must not turn this one's naps into a spin.
    boolean unused = Thread.interrupted();
    Next step = look();
    if (step == Next.AGAIN) {
      Thread.onSpinWait();
    } else if (step == Next.NAP) {
      LockSupport.parkNanos(NAP_NANOS);
    } else if (step != Next.STOP) {
      poller.await(ready, step == Next.SLEEP ? NO_TIMEOUT : NAP_MILLIS);
    }
    return step != Next.STOP;
  }

  private void warnOnce(Throwable failure) {
    if (!warned) {
      warned = true;
      try {
        fabric.services().log().warn("the fabric's thread carries on after " + failure);
      } catch (RuntimeException | Error ignored) {
        // The heap is full, or System.err throws.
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
    boolean spinning = standby.decide();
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
