package io.ringway.internal.transport;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.ReentrantLock;

/**
 * A lock that may be held for ever, so that other threads leave a <em>chore</em> instead of waiting
 * for it. A chore is done at once if the lock is free, and otherwise by its holder.
 */
final class ChoreLock {
  private final ReentrantLock lock = new ReentrantLock();
  private final Queue<Runnable> chores = new ConcurrentLinkedQueue<>();
  private volatile boolean due;

  void lock() {
    lock.lock();
  }

  void unlock() {
    try {
      doChores();
    } finally {
      lock.unlock();
    }
    if (due) {
      tryChores();
    }
  }

  void submit(Runnable chore) {
    chores.add(chore);
    due = true;
    tryChores();
  }

  boolean hasChores() {
    return due;
  }

  /** For the holder. */
  void doChores() {
    while (due) {
      due = false;
      for (Runnable chore = chores.poll(); chore != null; chore = chores.poll()) {
        chore.run();
      }
    }
  }

  private void tryChores() {
    while (due && !lock.isHeldByCurrentThread() && lock.tryLock()) {
      try {
        doChores();
      } finally {
        lock.unlock();
      }
    }
  }
}
