package io.ringway.internal.waiting;

import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.locks.AbstractQueuedSynchronizer;

/**
 * The lock of a socket's reader or writer. A blocking call may hold it for ever, so other threads
 * never wait for it. They ask for <em>chores</em> instead, which are done at once if the lock is
 * free, and otherwise by its holder on the way out.
 *
 * <p>All of that is one word, which also says whether the socket is in its usual state. The usual
 * call therefore tests everything with the compare-and-set that lets it in, and leaves with one
 * more, which is also its fence against the peer.
 *
 * <p>It is not reentrant, and records no owner: storing a reference on each read and write would
 * cost a collector's barrier. The superclass only queues threads that wait.
 */
@SuppressWarnings("serial") // Never serialised.
public abstract class ChoreLock extends AbstractQueuedSynchronizer {
  private static final AtomicIntegerFieldUpdater<ChoreLock> WORD =
      AtomicIntegerFieldUpdater.newUpdater(ChoreLock.class, "word");

  private static final int HELD = 1;

  /** With HELD. Chores do not block, so others can afford to wait for them. */
  private static final int DOING_CHORES = 2;

  private static final int CHORES_DUE = 4;
  private static final int THREAD_QUEUED = 8;

  /** What {@link #isUsual} said at the last release. */
  private static final int USUAL = 16;

  /** The holder is one load from gone, and will store to the word without looking at it. */
  private static final int LEAVING = 32;

  private volatile int word;

  /** Does all that has been asked for. Runs under the lock. */
  protected abstract void doChores();

  /**
   * Whether {@link #tryEnterQuickly} may succeed. Runs under the lock. Another thread that changes
   * the answer must then ask for chores.
   */
  protected boolean isUsual() {
    return false;
  }

  /** Takes the lock if it is free, nothing is due, nobody waits and the state is the usual one. */
  protected final boolean tryEnterQuickly() {
    return WORD.compareAndSet(this, USUAL, USUAL | HELD);
  }

  /**
   * A full fence, for a quick call that has changed nothing about {@link #isUsual}. If it returns
   * true, {@link #finishLeaving} or {@link #stay} must follow at once, and otherwise {@link
   * #unlock}.
   */
  protected final boolean beginLeaving() {
    if (WORD.compareAndSet(this, USUAL | HELD, LEAVING)) {
      return true;
    }
    VarHandle.fullFence();
    return false;
  }

  protected final void finishLeaving() {
    WORD.lazySet(this, USUAL);
  }

  protected final void stay() {
    WORD.lazySet(this, USUAL | HELD);
  }

  public final void lock() {
    acquire(1);
  }

  public final void unlock() {
    release(1);
  }

  /** Any thread may call it, the holder too. */
  public final void requestChores() {
    int seen;
    do {
      seen = settledWord();
    } while (!WORD.compareAndSet(this, seen, seen | CHORES_DUE | HELD | choresIfFree(seen)));
    if ((seen & HELD) == 0) {
      unlock();
    }
  }

  private static int choresIfFree(int word) {
    return (word & HELD) == 0 ? DOING_CHORES : 0;
  }

  public final boolean hasChores() {
    return (word & CHORES_DUE) != 0;
  }

  /** For a holder that is about to wait again. */
  public final void doDueChores() {
    for (int seen = word; (seen & CHORES_DUE) != 0; seen = word) {
      if (WORD.compareAndSet(this, seen, seen & ~CHORES_DUE)) {
        doChores();
      }
    }
  }

  /** Returns once the chores are done, unless a read or write is in progress and will do them. */
  @SuppressWarnings("ThreadPriorityCheck") // The holder may need this core to finish.
  public final void finishChores() {
    while ((word & DOING_CHORES) != 0) {
      Thread.yield();
    }
  }

  @Override
  protected final boolean tryAcquire(int ignored) {
    while (true) {
      int seen = settledWord();
      boolean free = (seen & HELD) == 0;
      if (WORD.compareAndSet(this, seen, seen | (free ? HELD : THREAD_QUEUED))) {
        return free;
      }
    }
  }

  @Override
  protected final boolean tryRelease(int ignored) {
    while (true) {
      int seen = word;
      if ((seen & CHORES_DUE) != 0) {
        doChoresOnTheWayOut(seen);
      } else if (WORD.compareAndSet(this, seen, isUsual() ? USUAL : 0)) {
        return true;
      }
    }
  }

  private void doChoresOnTheWayOut(int seen) {
    if (!WORD.compareAndSet(this, seen, (seen & ~CHORES_DUE) | DOING_CHORES)) {
      return;
    }
    try {
      doChores();
    } catch (RuntimeException | Error failure) {
      unlock(); // The exception cuts this release short.
      throw failure;
    }
  }

  @SuppressWarnings("ThreadPriorityCheck") // The holder may need this core to finish.
  private int settledWord() {
    int seen = word;
    while (seen == LEAVING) {
      Thread.yield();
      seen = word;
    }
    return seen;
  }
}
