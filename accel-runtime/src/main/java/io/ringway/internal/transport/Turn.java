package io.ringway.internal.transport;

import java.util.concurrent.locks.AbstractQueuedSynchronizer;

/**
 * A lock that is not reentrant. It records no owner, since storing a reference on each read and
 * write would cost a collector's barrier.
 */
final class Turn extends AbstractQueuedSynchronizer {
  private static final long serialVersionUID = 1L;

  void take() {
    if (!tryTake()) {
      acquire(1);
    }
  }

  boolean tryTake() {
    return compareAndSetState(0, 1);
  }

  void give() {
    release(1);
  }

  @Override
  protected boolean tryAcquire(int ignored) {
    return tryTake();
  }

  @Override
  protected boolean tryRelease(int ignored) {
    setState(0);
    return true;
  }
}
