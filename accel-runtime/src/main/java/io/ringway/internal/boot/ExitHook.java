package io.ringway.internal.boot;

import io.ringway.internal.config.ReportMode;
import io.ringway.internal.config.Setting;
import io.ringway.internal.jdk.JdkInternals;
import io.ringway.internal.jdk.OwnThreads;
import io.ringway.internal.service.Services;
import io.ringway.internal.stats.parser.Snapshot;
import io.ringway.internal.stats.report.Anomaly;
import io.ringway.internal.stats.report.ExitReport;
import io.ringway.internal.udp.DatagramSockets;
import java.time.Duration;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Prints the exit report and retires the stats segment. */
final class ExitHook extends LastStep {
  private static final String THREAD_NAME = "ringway-exit";
  private static final Duration LOGGER_PATIENCE = Duration.ofSeconds(5);

  private final Services services;
  private final DatagramSockets datagrams;

  /** Stays null if the logger hangs, so that the last step still prints the report. */
  private volatile @Nullable Snapshot reported;

  private ExitHook(Services services, DatagramSockets datagrams) {
    super(THREAD_NAME);
    this.services = services;
    this.datagrams = datagrams;
  }

  static void install(Services services, DatagramSockets datagrams) {
    ExitHook hook = new ExitHook(services, datagrams);
    if (!hook.schedule()) {
      services.stats().close();
    } else if (services.settings().get(Setting.LOG_SYSTEM)) {
      // Hooks run at once and in no order, and one of them closes the logger's handlers.
      boolean unused = JdkInternals.runBeforeShutdownHooks(hook::reportAheadOfHooks);
    }
  }

  @Override
  void finish(boolean hooksHaveEnded) {
    try {
      report(datagrams.settleAtExit(hooksHaveEnded), true);
    } finally {
      services.stats().close();
    }
  }

  /** On a thread of its own: the exiting one may be interrupted, and a handler may hang. */
  private void reportAheadOfHooks() {
    Runnable report =
        () -> {
          datagrams.refreshDrops();
          report(0, false);
        };
    OwnThreads.runToEnd(OwnThreads.create(THREAD_NAME, report), LOGGER_PATIENCE);
  }

  private void report(long unread, boolean hooksHaveStarted) {
    ReportMode mode = services.settings().get(Setting.REPORT);
    if (mode == ReportMode.OFF) {
      return;
    }
    if (mode == ReportMode.ON) {
      services.budget().settle();
    }
    Snapshot snapshot = services.stats().snapshot();
    Snapshot earlier = reported;
    // The logger has had its report, and only what went wrong since deserves another.
    if ((mode == ReportMode.AUTO || earlier != null) && !hasNews(snapshot, earlier, unread)) {
      return;
    }
    ExitReport.render(snapshot, mode == ReportMode.ON, services.settings().nonDefault())
        .filter(report -> say(services.log(), report, hooksHaveStarted))
        .ifPresent(report -> reported = snapshot);
  }

  /** Any exit from a live feed leaves a few datagrams unread, and those alone are no news. */
  private static boolean hasNews(Snapshot now, @Nullable Snapshot earlier, long unread) {
    return anomalies(now) - (earlier == null ? 0 : anomalies(earlier)) > unread
        || (earlier == null && now.isSwitchedOff());
  }

  private static long anomalies(Snapshot snapshot) {
    return Arrays.stream(Anomaly.values()).map(Anomaly::counter).mapToLong(snapshot::total).sum();
  }
}
