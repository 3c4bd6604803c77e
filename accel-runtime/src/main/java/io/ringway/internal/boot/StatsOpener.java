package io.ringway.internal.boot;

import io.ringway.internal.config.Setting;
import io.ringway.internal.config.Settings;
import io.ringway.internal.jdk.AgentHandle;
import io.ringway.internal.jdk.OwnThreads;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.writer.Errand;
import io.ringway.internal.stats.writer.Stats;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Makes the stats on a thread of Ringway's, since the first channel may open on an event loop. */
final class StatsOpener implements Runnable, Consumer<String> {
  private final Settings settings;
  private final Executor threads;

  // Guarded by this.
  private final List<String> warnings = new ArrayList<>();
  private @Nullable Stats opened;
  private boolean tooLate;

  private StatsOpener(Settings settings, Executor threads) {
    this.settings = settings;
    this.threads = threads;
  }

  static Stats open(Settings settings, Consumer<String> warn) {
    return open(settings, new ThreadPerErrand(), warn);
  }

  static Stats open(Settings settings, Executor threads, Consumer<String> warn) {
    StatsOpener opener = new StatsOpener(settings, threads);
    Errand.start(threads, opener).await(); // What counts is whether it has handed over.
    return opener.collect(warn);
  }

  @Override
  public void run() {
    int slots = settings.get(Setting.STATS_SOCKETS);
    Stats stats =
        settings.get(Setting.STATS)
            ? Stats.open(settings.get(Setting.STATS_DIR), slots, threads, this)
            : Stats.inMemory(slots);
    stats.describeUnseen(unseenReason(), isFabricOnTcp());
    if (!handOver(stats)) {
      stats.close();
    }
  }

  @Override
  public synchronized void accept(String warning) {
    warnings.add(warning);
  }

  private synchronized boolean handOver(Stats stats) {
    opened = stats;
    return !tooLate;
  }

  private synchronized Stats collect(Consumer<String> warn) {
    if (opened != null) {
      warnings.forEach(warn);
      return opened;
    }
    tooLate = true;
    if (settings.get(Setting.STATS)) {
      warn.accept(
          "the stats segment was not made in time. ringway-stats will not see this process;"
              + " set ringway.stats.dir to a faster folder.");
    }
    Stats stats = Stats.inMemory(settings.get(Setting.STATS_SOCKETS));
    stats.describeUnseen(unseenReason(), isFabricOnTcp());
    return stats;
  }

  /** The kernel does not say what opened a socket, so this names the first thing to change. */
  private Reason unseenReason() {
    if (AgentHandle.instrumentation() == null) {
      return Reason.NO_AGENT;
    }
    return settings.get(Setting.SOCKETS) ? Reason.OUT_OF_REACH : Reason.SOCKETS_OFF;
  }

  private boolean isFabricOnTcp() {
    String transports = settings.get(Setting.FABRIC_TRANSPORTS);
    return !settings.get(Setting.FABRIC_NETWORKS).isEmpty()
        && (transports.contains("tcp") || transports.contains("all") || transports.contains("^"));
  }

  /** Errands are few, and the service thread can be busy for longer than a burst of connects. */
  private static final class ThreadPerErrand implements Executor {
    @Override
    public void execute(Runnable errand) {
      OwnThreads.create("ringway-stats", errand).start();
    }
  }
}
