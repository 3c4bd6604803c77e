package io.ringway.benchmarks.workload;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.concurrent.locks.LockSupport;
import org.HdrHistogram.Histogram;

/** The timing loops. Every contender goes through these, so all pay the same for the clock. */
public final class Meter {
  /** One round trip, or one write. */
  public interface Step {
    void run() throws Exception;
  }

  private static final long NANOS_PER_SECOND = 1_000_000_000L;

  /** Shorter gaps between messages are spun through, since a sleep would overshoot them. */
  private static final long SHORTEST_SLEEP_NANOS = 1_000_000;

  private static final int WRITES_PER_CLOCK_READING = 64;

  /** Loops are entered often, so that they run as compiled methods and not as patched-in loops. */
  private static final int STEPS_PER_CALL = 256;

  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  private Meter() {}

  /** Times round trips, one at a time, each of which moves {@code payloadBytes} in all. */
  public static Result roundTrips(Load load, long payloadBytes, Step roundTrip) throws Exception {
    Histogram latency = Result.newHistogram();
    long allocatedBefore = THREADS.getCurrentThreadAllocatedBytes();
    long start = System.nanoTime();
    if (load.rate() == Load.FLAT_OUT) {
      long end = start + load.nanos();
      do {
        backToBack(roundTrip, end, latency);
      } while (System.nanoTime() - end < 0);
    } else {
      onSchedule(roundTrip, start, load, latency);
    }
    long nanos = System.nanoTime() - start;
    long allocated = THREADS.getCurrentThreadAllocatedBytes() - allocatedBefore;
    long count = latency.getTotalCount();
    return new Result(count, count, count * payloadBytes, nanos, allocated, latency);
  }

  /** Writes for the length of the load, and returns how many times. */
  public static long writes(Load load, Step write) throws Exception {
    long start = System.nanoTime();
    long count = 0;
    if (load.rate() == Load.FLAT_OUT) {
      do {
        repeat(write);
        count += WRITES_PER_CLOCK_READING;
      } while (System.nanoTime() - start < load.nanos());
    } else {
      Histogram writeTimes = Result.newHistogram();
      onSchedule(write, start, load, writeTimes);
      count = writeTimes.getTotalCount();
    }
    return count;
  }

  private static void repeat(Step write) throws Exception {
    for (int i = 0; i < WRITES_PER_CLOCK_READING; i++) {
      write.run();
    }
  }

  /** One clock reading ends a round trip and starts the next. */
  private static void backToBack(Step step, long end, Histogram latency) throws Exception {
    long before = System.nanoTime();
    for (int i = 0; i < STEPS_PER_CALL; i++) {
      step.run();
      long after = System.nanoTime();
      latency.recordValue(after - before);
      if (after - end >= 0) {
        return;
      }
      before = after;
    }
  }

  /**
   * Corrects for coordinated omission: a message held up by its predecessors is timed from when it
   * was due. One that the client had to wait for is timed from when the wait ended.
   */
  private static void onSchedule(Step step, long start, Load load, Histogram latency)
      throws Exception {
    double gapNanos = (double) NANOS_PER_SECOND / load.rate();
    boolean sleep = gapNanos >= SHORTEST_SLEEP_NANOS;
    long count = Math.max(1, Math.round(load.nanos() / gapNanos));
    long now = start;
    for (long i = 0; i < count; i++) {
      now = whenDue(step, start + (long) (i * gapNanos), now, sleep, latency);
    }
    waitUntil(start + load.nanos(), sleep);
  }

  private static long whenDue(Step step, long due, long now, boolean sleep, Histogram latency)
      throws Exception {
    long from = now - due >= 0 ? due : waitUntil(due, sleep);
    step.run();
    long end = System.nanoTime();
    latency.recordValue(end - from);
    return end;
  }

  private static long waitUntil(long due, boolean sleep) {
    long now;
    while ((now = System.nanoTime()) - due < 0) {
      if (sleep) {
        LockSupport.parkNanos(due - now);
      }
    }
    return now;
  }
}
