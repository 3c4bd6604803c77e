package io.ringway.internal.waiting;

import java.util.function.BooleanSupplier;

/** A state word in its usual state, entered and left as a stream's direction does it. */
@SuppressWarnings("serial") // Never serialised.
public class StressLock extends ChoreLock {
  volatile boolean closed;

  public StressLock() {
    lock();
    unlock();
  }

  @Override
  protected void doChores() {}

  @Override
  protected final boolean isUsual() {
    return !closed;
  }

  public final boolean enterQuickly() {
    return tryEnterQuickly();
  }

  /** Returns whether the peer was seen to be armed, with no fence but that of leaving. */
  public final boolean leaveQuickly(BooleanSupplier isPeerArmed) {
    if (beginLeaving()) {
      if (!isPeerArmed.getAsBoolean()) {
        finishLeaving();
        return false;
      }
      stay();
    }
    boolean armed = isPeerArmed.getAsBoolean();
    unlock();
    return armed;
  }

  /** Runs a call under the lock, and tells it whether it came in the quick way. */
  final void call(boolean peerArmed, Body body) {
    if (enterQuickly()) {
      body.run(true);
      leaveQuickly(() -> peerArmed);
    } else {
      lock();
      body.run(false);
      unlock();
    }
  }

  interface Body {
    void run(boolean quick);
  }
}
