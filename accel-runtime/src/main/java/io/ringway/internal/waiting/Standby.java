package io.ringway.internal.waiting;

import java.util.concurrent.atomic.AtomicInteger;

/**
 * Decides whether a device's background thread stands by. While that thread sleeps on the device,
 * each message costs a wake-up, which is wasted if the program polls anyway. So once the program
 * has polled enough, the thread only looks in on a timer.
 *
 * <p>Any thread may call any method. The count orders nothing else, and a race only shifts the
 * moment of a standby.
 */
public final class Standby {
  private static final int POLLS_OF_A_SPIN = 16;

  private final int pollsNeeded;
  private final AtomicInteger polls = new AtomicInteger();

  private Standby(int pollsNeeded) {
    this.pollsNeeded = pollsNeeded;
  }

  public static Standby afterASpin() {
    return new Standby(POLLS_OF_A_SPIN);
  }

  public static Standby afterAnyPoll() {
    return new Standby(1);
  }

  /** Stops counting at enough, so that threads that poll flat out only read the cache line. */
  public void onPoll() {
    int seen = polls.getAcquire();
    if (seen < pollsNeeded) {
      polls.setRelease(seen + 1);
    }
  }

  public boolean isDue() {
    return polls.getAcquire() >= pollsNeeded;
  }

  /** Forgets the polls so far. */
  public void restart() {
    polls.setRelease(0);
  }

  /** Whether to stand by until the next look, which only later polls count towards. */
  public boolean decide() {
    boolean due = isDue();
    restart();
    return due;
  }
}
