package io.ringway.internal.boot;

import io.ringway.internal.config.ReportMode;
import io.ringway.internal.config.Setting;
import io.ringway.internal.os.JdkInternals;
import io.ringway.internal.service.Services;
import io.ringway.internal.stats.Anomaly;
import io.ringway.internal.stats.ExitReport;
import io.ringway.internal.stats.Snapshot;
import io.ringway.internal.transport.Transport;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Prints the exit report and retires the stats segment. */
final class ExitHook extends Thread {
  private static final Duration LOGGER_PATIENCE = Duration.ofSeconds(5);

  private final Services services;
  private final Transport transport;

  /** Stays false if the logger hangs, so that the hook still prints the report. */
  private volatile boolean reported;

  private ExitHook(Services services, Transport transport) {
    super("ringway-exit");
    this.services = services;
    this.transport = transport;
  }

  static void install(Services services, Transport transport) {
    ExitHook hook = new ExitHook(services, transport);
    try {
      Runtime.getRuntime().addShutdownHook(hook);
    } catch (IllegalStateException alreadyExiting) {
      services.stats().close();
      return;
    }
    if (services.settings().get(Setting.LOG_SYSTEM)) {
      // Hooks run at once and in no order, and one of them closes the logger's handlers.
      boolean unused = JdkInternals.runBeforeShutdownHooks(hook::reportAheadOfHooks);
    }
  }

  @Override
  public void run() {
    try {
      report(true);
    } finally {
      services.stats().close();
    }
  }

  /** On a thread of its own: the exiting one may be interrupted, and a handler may hang. */
  private void reportAheadOfHooks() {
    CompletableFuture.runAsync(() -> report(false), task -> new Thread(task, getName()).start())
        .completeOnTimeout(null, LOGGER_PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
        .join();
  }

  private void report(boolean hooksAreRunning) {
    long unread = transport.settleAtExit();
    ReportMode mode = services.settings().get(Setting.REPORT);
    if (mode != ReportMode.OFF && !reported) {
      Snapshot snapshot = services.stats().snapshot();
      if (mode == ReportMode.AUTO && isHealthy(snapshot, unread)) {
        return;
      }
      ExitReport.render(snapshot, mode == ReportMode.ON, services.settings().nonDefault())
          .ifPresent(
              report -> {
                services.log().report(report, hooksAreRunning);
                reported = true;
              });
    }
  }

  /** Any exit from a live feed leaves a few datagrams unread, which another hook may yet read. */
  private static boolean isHealthy(Snapshot snapshot, long unread) {
    return Anomaly.findings(snapshot).stream()
        .allMatch(found -> found.anomaly() == Anomaly.SOFTWARE_DROPS && found.count() <= unread);
  }
}
