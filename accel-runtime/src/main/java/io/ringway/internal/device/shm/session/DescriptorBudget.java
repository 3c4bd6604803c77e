package io.ringway.internal.device.shm.session;

import io.ringway.internal.os.Linux;

/**
 * Keeps Ringway from starving the program of descriptors. It holds at most an eighth of the
 * process's limit, and takes none while the process is down to its reserve, whoever has used the
 * rest. Any thread may call it.
 */
public final class DescriptorBudget {
  private static final int SHARE = 8;
  private static final int RESERVE_SHARE = 16;
  private static final int LARGEST_RESERVE = 255;
  private static final long LONG_SEARCH_NANOS = 500_000;
  private static final long LONGEST_REST_NANOS = 100_000_000;
  private static final int REST_PER_SEARCH = 10;

  private final Linux linux;
  private final long most;
  private final int reserve;
  private long held;
  private long refuseUntilNanos = System.nanoTime();

  DescriptorBudget(Linux linux, long processLimit) {
    this.linux = linux;
    most = processLimit / SHARE;
    reserve = (int) Math.min(processLimit / RESERVE_SHARE, LARGEST_RESERVE);
  }

  /** Whether one can be opened without touching the program's reserve. */
  public boolean hasSpare() {
    return hasBeyondReserve(1);
  }

  /** Only a search of the whole table can say no, so that answer stands for a while. */
  private synchronized boolean hasBeyondReserve(int count) {
    long start = System.nanoTime();
    if (start - refuseUntilNanos < 0) {
      return false;
    }
    boolean enough = linux.hasFreeDescriptors(reserve + count);
    long searched = System.nanoTime() - start;
    if (!enough && searched > LONG_SEARCH_NANOS) {
      refuseUntilNanos = start + Math.min(REST_PER_SEARCH * searched, LONGEST_REST_NANOS);
    }
    return enough;
  }

  /** For descriptors without which a socket stays on the kernel. */
  void take(int count) throws RefusedException {
    if (!tryTake(count, most)) {
      throw new RefusedException(Refusal.DESCRIPTORS);
    }
  }

  /** Names that took the whole budget would leave nothing for the peers who come to them. */
  public void takeForName() throws RefusedException {
    if (!tryTake(1, most - most / 4)) {
      throw new RefusedException(Refusal.DESCRIPTORS);
    }
  }

  /** A selector's doorbell only saves a detour, so it leaves half of the budget to new peers. */
  boolean tryTakeForDoorbell() {
    return tryTake(1, most / 2);
  }

  private synchronized boolean tryTake(int count, long ceiling) {
    if (held + count > ceiling || !hasBeyondReserve(count)) {
      return false;
    }
    held += count;
    return true;
  }

  /** For descriptors that are open already. */
  synchronized void count(int count) {
    held += count;
  }

  public synchronized void release(int count) {
    held -= count;
  }
}
