package io.ringway.internal.udp;

import io.ringway.internal.waiting.ChoreLock;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * A {@link ChoreLock} whose chores are tasks, each run once and in order. It is reentrant, since a
 * security manager is asked under it and may log to the very socket.
 */
final class ChoreQueue {
  private final ChoreLock lock = new TaskLock();

  private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();

  // Written under the lock. Another thread may read a stale owner, but never itself.
  private @Nullable Thread owner;
  private int reentries;

  void lock() {
    if (owner == Thread.currentThread()) {
      reentries++;
    } else {
      lock.lock();
      owner = Thread.currentThread();
    }
  }

  void unlock() {
    if (reentries > 0) {
      reentries--;
    } else {
      owner = null;
      lock.unlock();
    }
  }

  boolean hasChores() {
    return lock.hasChores();
  }

  /** For a holder that is about to wait again. */
  void doDueChores() {
    lock.doDueChores();
  }

  void submit(Runnable task) {
    tasks.add(task);
    lock.requestChores();
  }

  /** For the holder of the lock. */
  void doChores() {
    for (Runnable task = tasks.poll(); task != null; task = tasks.poll()) {
      task.run();
    }
  }

  @SuppressWarnings("serial") // Never serialised.
  private final class TaskLock extends ChoreLock {
    @Override
    protected void doChores() {
      ChoreQueue.this.doChores();
    }
  }
}
