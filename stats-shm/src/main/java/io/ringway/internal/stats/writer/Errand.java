package io.ringway.internal.stats.writer;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/**
 * File I/O that is done on another thread, because the one that needs it may be an event loop. That
 * one can wait for it, but not for ever: a file system may hang.
 */
public final class Errand implements Runnable {
  private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(5);

  private final Runnable task;
  private final long deadlineNanos = System.nanoTime() + PATIENCE_NANOS;
  private final CountDownLatch done = new CountDownLatch(1);

  private Errand(Runnable task) {
    this.task = task;
  }

  public static Errand start(Executor threads, Runnable task) {
    Errand errand = new Errand(task);
    try {
      threads.execute(errand);
    } catch (OutOfMemoryError | SecurityException noThread) {
      errand.run();
    }
    return errand;
  }

  @Override
  public void run() {
    try {
      task.run();
    } finally {
      done.countDown();
    }
  }

  boolean isDone() {
    return done.getCount() == 0;
  }

  /**
   * Waits for the task to end, and returns false if it is overdue. An interrupt is kept for the
   * caller.
   */
  public boolean await() {
    boolean interrupted = false;
    while (!isDone() && deadlineNanos - System.nanoTime() > 0) {
      try {
        boolean unused = done.await(deadlineNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    return isDone();
  }
}
