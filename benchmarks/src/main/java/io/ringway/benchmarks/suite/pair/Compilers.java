package io.ringway.benchmarks.suite.pair;

import java.io.IOException;

/** Ends a warm-up. On a small machine a busy JIT compiler takes the core that one end needs. */
public final class Compilers {
  private static final int QUIET_SLICES = 3;
  private static final int QUIET_SHARE_DIVISOR = 10;

  /** A moment of the workload. */
  public interface Slice {
    void run() throws IOException, InterruptedException;
  }

  private Compilers() {}

  /** Repeats the slice until the compilers of these JVMs have been quiet for some in a row. */
  public static void runUntilQuiet(Slice slice, long limitNanos, long... pids)
      throws IOException, InterruptedException {
    long giveUp = System.nanoTime() + limitNanos;
    for (int quiet = 0; quiet < QUIET_SLICES && System.nanoTime() - giveUp < 0; ) {
      long start = System.nanoTime();
      long before = busyNanos(pids);
      slice.run();
      long allowed = (System.nanoTime() - start) / QUIET_SHARE_DIVISOR;
      quiet = busyNanos(pids) - before < allowed ? quiet + 1 : 0;
    }
  }

  private static long busyNanos(long[] pids) throws IOException {
    long nanos = 0;
    for (long pid : pids) {
      nanos += Proc.compilerNanos(pid);
    }
    return nanos;
  }
}
