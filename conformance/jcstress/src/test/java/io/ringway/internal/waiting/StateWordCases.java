package io.ringway.internal.waiting;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;
import org.openjdk.jcstress.infra.results.ZZZ_Result;

/** Races on a direction's state word. A waiter that is never woken shows as a timeout. */
public final class StateWordCases {
  private StateWordCases() {}

  @JCStressTest
  @State
  @Outcome(id = "3, 1", expect = ACCEPTABLE, desc = "one at a time, and usual again")
  @Outcome(expect = FORBIDDEN, desc = "two holders at once, or a word that stays taken")
  public static class QuickCallAgainstLock {
    private final StressLock lock = new StressLock();
    private int calls;

    @Actor
    public void quick() {
      lock.call(false, quick -> calls++);
      lock.call(true, quick -> calls++);
    }

    @Actor
    public void slow() {
      lock.lock();
      calls++;
      lock.unlock();
    }

    @Arbiter
    public void after(II_Result result) {
      result.r1 = calls;
      result.r2 = lock.enterQuickly() ? 1 : 0;
    }
  }

  @JCStressTest
  @State
  @Outcome(id = "12, 1", expect = ACCEPTABLE, desc = "the chores ran once, between the calls")
  @Outcome(expect = FORBIDDEN, desc = "chores lost, repeated, or run during a call")
  public static class QuickCallAgainstChores {
    private int work;
    private final StressLock lock =
        new StressLock() {
          @Override
          protected void doChores() {
            work += 10;
          }
        };

    @Actor
    public void quick() {
      lock.call(false, quick -> work++);
      lock.call(true, quick -> work++);
    }

    @Actor
    public void asker() {
      lock.requestChores();
    }

    @Arbiter
    public void after(II_Result result) {
      result.r1 = work;
      result.r2 = lock.enterQuickly() ? 1 : 0;
    }
  }

  /**
   * A quick read does not look whether the stream is closed, so the word alone must keep it out.
   */
  @JCStressTest
  @State
  @Outcome(id = "false, true, false", expect = ACCEPTABLE, desc = "released after the last read")
  @Outcome(expect = FORBIDDEN, desc = "a read of a released link, a leak, or entry after the close")
  public static class CloseAgainstRead {
    private volatile boolean released;
    private final StressLock lock =
        new StressLock() {
          @Override
          protected void doChores() {
            released = closed;
          }
        };

    @Actor
    public void reader(ZZZ_Result result) {
      for (int i = 0; i < 2; i++) {
        lock.call(false, quick -> result.r1 |= (quick || !lock.closed) && released);
      }
    }

    @Actor
    public void closer() {
      lock.closed = true;
      lock.requestChores();
    }

    @Arbiter
    public void after(ZZZ_Result result) {
      result.r2 = released;
      result.r3 = lock.enterQuickly();
    }
  }
}
