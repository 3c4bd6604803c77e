package io.ringway.internal.device.ucx.memory;

import io.ringway.internal.service.MemoryBudget;

/** The bytes that one queue may hold: a share that its link always has, and more while needed. */
public final class Allowance {
  private static final int STEP_BYTES = 64 * 1024;

  private final MemoryBudget budget;
  private final long guaranteed;
  private long extra;

  public Allowance(MemoryBudget budget, long guaranteed) {
    this.budget = budget;
    this.guaranteed = guaranteed;
  }

  /** Grows or shrinks to fit, and returns how many of the wanted bytes are allowed. */
  public long fit(long wanted) {
    long needed = (Math.max(0, wanted - guaranteed) + STEP_BYTES - 1) / STEP_BYTES * STEP_BYTES;
    if (needed < extra) {
      budget.release(extra - needed);
      extra = needed;
    }
    while (extra < needed && budget.tryReserve(STEP_BYTES)) {
      extra += STEP_BYTES;
    }
    return Math.min(wanted, guaranteed + extra);
  }
}
