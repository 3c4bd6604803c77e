package io.ringway.internal.jdk;

import java.io.IOException;
import java.security.PrivilegedAction;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;

/**
 * Makes every thread and shutdown hook of Ringway's. A plain {@code new Thread} inherits its
 * maker's group, context class loader, access context and thread locals. The maker is whichever
 * part of the program opened the first channel, and could then never be unloaded.
 */
public final class OwnThreads {
  static final Duration FOREVER = Duration.ofNanos(Long.MAX_VALUE);

  private OwnThreads() {}

  /** A daemon thread that has not been started. */
  @SuppressWarnings("removal") // On JDK 17 and 21 nothing else cuts off the access context.
  public static Thread create(String name, Runnable task) {
    return java.security.AccessController.doPrivileged(new Creation(name, task));
  }

  /** Work that may fail. */
  public interface Job<T> extends Callable<T> {
    @Override
    T call() throws IOException;
  }

  /**
   * Does {@code job} on a new thread and waits for it, through interrupts too. If no thread can be
   * had, the caller's does the job.
   */
  public static <T> T call(String name, Job<T> job) throws IOException {
    FutureTask<T> task = new FutureTask<>(job);
    try {
      create(name, task).start();
    } catch (OutOfMemoryError | SecurityException noThread) {
      return job.call();
    }
    try {
      return awaitThroughInterrupts(task);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof IOException failure) {
        throw failure;
      }
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw new IOException(e);
    }
  }

  /** Starts the thread and waits for its end. An interrupt is kept, and does not end the wait. */
  public static void runToEnd(Thread thread, Duration patience) {
    thread.start();
    long start = System.nanoTime();
    boolean interrupted = false;
    for (long left = patience.toNanos();
        left > 0 && thread.isAlive();
        left = patience.toNanos() - (System.nanoTime() - start)) {
      try {
        TimeUnit.NANOSECONDS.timedJoin(thread, left);
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private static <T> T awaitThroughInterrupts(FutureTask<T> task) throws ExecutionException {
    boolean interrupted = false;
    try {
      while (true) {
        try {
          return task.get();
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private record Creation(String name, Runnable task) implements PrivilegedAction<Thread> {
    @Override
    @SuppressWarnings("ThreadPriorityCheck") // The maker's priority is inherited too.
    public Thread run() {
      Thread thread;
      try {
        thread = new Thread(rootGroup(), task, name, 0, false);
        thread.setContextClassLoader(null);
      } catch (SecurityException withheld) {
        // A security manager came after Ringway had started, and the work must still be done.
        thread = new Thread(null, task, name, 0, false);
      }
      thread.setDaemon(true);
      thread.setPriority(Thread.NORM_PRIORITY);
      return thread;
    }

    private static ThreadGroup rootGroup() {
      ThreadGroup root = Thread.currentThread().getThreadGroup();
      while (root.getParent() != null) {
        root = root.getParent();
      }
      return root;
    }
  }
}
