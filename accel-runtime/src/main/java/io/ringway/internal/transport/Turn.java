package io.ringway.internal.transport;

import java.util.concurrent.locks.AbstractQueuedSynchronizer;

/**
 * A lock that is not reentrant. It records no owner, since storing a reference on each read and
 * write would cost a collector's barrier.
 */
final class Turn extends AbstractQueuedSynchronizer {
  private static final long serialVersionUID = 1L;

  private static final int FREE = 0;
  private static final int TAKEN = 1;
  private static final int TAKEN_BRIEFLY = 2;

  void take() {
    if (!tryAcquire(1)) {
      acquire(1);
    }
  }

  /** For a holder that will not block, so that others can afford to wait for it. */
  boolean tryTakeBriefly() {
    return compareAndSetState(FREE, TAKEN_BRIEFLY);
  }

  boolean isTakenForLong() {
    return getState() == TAKEN;
  }

  boolean isTakenBriefly() {
    return getState() == TAKEN_BRIEFLY;
  }

  void give() {
    release(1);
  }

  @Override
  protected boolean tryAcquire(int ignored) {
    return compareAndSetState(FREE, TAKEN);
  }

  @Override
  protected boolean tryRelease(int ignored) {
    setState(FREE);
    return true;
  }
}
