package io.ringway.reader.source;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Bounds the wait for a user's files. Java cannot open a file without blocking, so its owner can
 * hold the reader up for ever by swapping it for a FIFO after the check. Such a thread cannot be
 * freed, so that user's files are left alone until it returns.
 */
final class Deadline {
  /** Half of Prometheus's default timeout, so that the other users' series still arrive. */
  static final Deadline FOR_FILES = new Deadline(Duration.ofSeconds(5));

  private final Duration patience;
  private final Map<Long, Future<?>> overdue = new ConcurrentHashMap<>();

  Deadline(Duration patience) {
    this.patience = patience;
  }

  <T> T call(long uid, Callable<T> work) throws IOException {
    Future<?> earlier = overdue.get(uid);
    if (earlier != null && !earlier.isDone()) {
      throw hung(uid);
    }
    FutureTask<T> task = new FutureTask<>(work);
    Thread thread = new Thread(task, "files of uid " + uid);
    thread.setDaemon(true);
    thread.start();
    try {
      return task.get(patience.toNanos(), TimeUnit.NANOSECONDS);
    } catch (TimeoutException e) {
      overdue.put(uid, task);
      throw hung(uid);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof IOException failure
          ? failure
          : new IOException(String.valueOf(e.getCause()), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted");
    }
  }

  private static IOException hung(long uid) {
    return new IOException("a file of uid " + uid + " does not open");
  }
}
