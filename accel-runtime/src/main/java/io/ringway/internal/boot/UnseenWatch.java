package io.ringway.internal.boot;

import io.ringway.internal.jdk.OwnThreads;
import io.ringway.internal.os.Linux;
import io.ringway.internal.os.SocketDiagnostics;
import io.ringway.internal.service.Services;
import io.ringway.internal.stats.parser.Snapshot;
import io.ringway.internal.stats.unseen.Survey;
import io.ringway.internal.stats.unseen.SurveyHistory;
import io.ringway.internal.stats.writer.Stats;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;

/**
 * Follows the TCP connections that Ringway does not carry, for the run log and the full exit
 * report. One look at exit would not do, since most programs have closed them by then. Not loaded
 * unless one of the two is on.
 */
final class UnseenWatch implements Runnable, UnaryOperator<Snapshot> {
  private static final long SHORTEST_REST_NANOS = TimeUnit.SECONDS.toNanos(1);

  /** A look takes longer the more sockets there are, so this holds it to 0.1% of a core. */
  private static final int REST_PER_WORK = 1000;

  private final Stats stats;

  // Guarded by this, which no thread of the program's takes.
  private final SurveyHistory history = new SurveyHistory();
  private boolean hasLooked;

  private UnseenWatch(Stats stats) {
    this.stats = stats;
  }

  /** Comes before the service thread starts. */
  static void install(Services services) {
    UnseenWatch watch = new UnseenWatch(services.stats());
    services.stats().completeSnapshotsWith(watch);
    services.loop().after(TimeUnit.NANOSECONDS.toMillis(SHORTEST_REST_NANOS), watch.new Start());
  }

  /** A thread of its own, since links cannot wait for a look at thousands of descriptors. */
  private final class Start implements Runnable {
    @Override
    public void run() {
      OwnThreads.create("ringway-unseen", UnseenWatch.this).start();
    }
  }

  @Override
  public void run() {
    long earlierWorkNanos = 0;
    while (true) {
      long start = System.nanoTime();
      look();
      long workNanos = System.nanoTime() - start;
      // One slow look means only that it loaded classes, or lost its core.
      rest(Math.max(SHORTEST_REST_NANOS, REST_PER_WORK * Math.min(workNanos, earlierWorkNanos)));
      earlierWorkNanos = workNanos;
    }
  }

  @Override
  public synchronized Snapshot apply(Snapshot snapshot) {
    look();
    return snapshot.plus(history.reasons());
  }

  private synchronized void look() {
    try {
      if (!hasLooked) {
        Linux.requireSpareDescriptors();
        hasLooked = true;
      }
      history.add(
          Survey.of(
              Path.of("/proc/self"),
              stats::carried,
              (request, wantsMore) -> SocketDiagnostics.load().ask(request, wantsMore)));
    } catch (IOException | RuntimeException | OutOfMemoryError | LinkageError ignored) {
      // Short of descriptors, heap or permissions. The run log must still be written.
    }
  }

  private static void rest(long nanos) {
    long end = System.nanoTime() + nanos;
    for (long left = nanos; left > 0; left = end - System.nanoTime()) {
      boolean unused = Thread.interrupted(); // Some programs interrupt every thread.
      LockSupport.parkNanos(left);
    }
  }
}
