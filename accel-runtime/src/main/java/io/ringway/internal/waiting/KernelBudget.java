package io.ringway.internal.waiting;

/**
 * Decides when a thread that rings keep busy looks at the kernel too. A look is a system call, so a
 * quiet kernel gets one seldom, and one that has had something of late gets them often. Used by
 * that thread alone, apart from {@link #owe}.
 */
public final class KernelBudget {
  private static final long QUIET_INTERVAL_NANOS = 100_000;
  private static final long ACTIVE_INTERVAL_NANOS = 4_000;
  private static final long ACTIVE_FOR_NANOS = 10_000_000;

  private final boolean alwaysActive;
  private volatile boolean owed;
  private long nextLookNanos;
  private long activeUntilNanos;

  public KernelBudget(boolean alwaysActive, long nowNanos) {
    this.alwaysActive = alwaysActive;
    nextLookNanos = nowNanos;
    activeUntilNanos = nowNanos;
  }

  /** The kernel may well hold something, so the next look must not wait. */
  public void owe() {
    owed = true;
  }

  public boolean isOwed() {
    return owed;
  }

  public boolean hasIntervalPassed(long nowNanos) {
    return nowNanos - nextLookNanos >= 0;
  }

  public void beforeLook() {
    if (owed) {
      owed = false;
    }
  }

  /** Where the kernel had something it may have more, so another look is owed. */
  public void afterLook(boolean found, long nowNanos) {
    if (found) {
      owed = true;
      activeUntilNanos = nowNanos + ACTIVE_FOR_NANOS;
    }
    boolean active = alwaysActive || nowNanos - activeUntilNanos < 0;
    nextLookNanos = nowNanos + (active ? ACTIVE_INTERVAL_NANOS : QUIET_INTERVAL_NANOS);
  }
}
