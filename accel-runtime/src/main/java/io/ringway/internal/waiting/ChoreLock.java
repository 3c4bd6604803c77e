package io.ringway.internal.waiting;

import java.util.concurrent.locks.AbstractQueuedSynchronizer;

/**
 * The lock of a socket's reader or writer. A blocking call may hold it for ever, so other threads
 * never wait for it. They ask for <em>chores</em> instead, which are done at once if the lock is
 * free, and otherwise by its holder on the way out.
 *
 * <p>It is not reentrant, and records no owner: storing a reference on each read and write would
 * cost a collector's barrier.
 */
public final class ChoreLock extends AbstractQueuedSynchronizer {
  private static final long serialVersionUID = 1L;

  private static final int FREE = 0;
  private static final int HELD = 1;

  /** Chores do not block, so others can afford to wait for them. */
  private static final int HELD_FOR_CHORES = 2;

  /** Does all that has been asked for. Runs under the lock. */
  public interface Chores {
    void doChores();
  }

  private final transient Chores chores;
  private volatile boolean due;

  public ChoreLock(Chores chores) {
    this.chores = chores;
  }

  public void lock() {
    if (!tryAcquire(1)) {
      acquire(1);
    }
  }

  public void unlock() {
    if (due) {
      setState(HELD_FOR_CHORES);
      doChoresAndRelease();
    } else {
      release(1);
    }
    if (due) {
      tryChores();
    }
  }

  /** Any thread may call it, the holder too. */
  public void requestChores() {
    due = true;
    tryChores();
  }

  public boolean hasChores() {
    return due;
  }

  public boolean isDoingChores() {
    return getState() == HELD_FOR_CHORES;
  }

  /** For a holder that is about to wait again. */
  public void doDueChores() {
    while (due) {
      due = false;
      chores.doChores();
    }
  }

  /** Returns once the chores are done, unless a read or write is in progress and will do them. */
  @SuppressWarnings("ThreadPriorityCheck") // The holder may need this core to finish.
  public void finishChores() {
    tryChores();
    while (due ? getState() != HELD : isDoingChores()) {
      Thread.yield();
      tryChores();
    }
  }

  private void tryChores() {
    while (due && compareAndSetState(FREE, HELD_FOR_CHORES)) {
      doChoresAndRelease();
    }
  }

  private void doChoresAndRelease() {
    try {
      doDueChores();
    } finally {
      release(1);
    }
  }

  @Override
  protected boolean tryAcquire(int ignored) {
    return compareAndSetState(FREE, HELD);
  }

  @Override
  protected boolean tryRelease(int ignored) {
    setState(FREE);
    return true;
  }
}
