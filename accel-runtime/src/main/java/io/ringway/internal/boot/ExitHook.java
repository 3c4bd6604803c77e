package io.ringway.internal.boot;

import io.ringway.internal.config.ReportMode;
import io.ringway.internal.config.Setting;
import io.ringway.internal.service.Services;
import io.ringway.internal.stats.ExitReport;

/** Prints the exit report and retires the stats segment. */
final class ExitHook extends Thread {
  private final Services services;

  private ExitHook(Services services) {
    super("ringway-exit");
    this.services = services;
  }

  static void install(Services services) {
    try {
      Runtime.getRuntime().addShutdownHook(new ExitHook(services));
    } catch (IllegalStateException alreadyExiting) {
      services.stats().close();
    }
  }

  @Override
  public void run() {
    try {
      ReportMode mode = services.settings().get(Setting.REPORT);
      if (mode != ReportMode.OFF) {
        ExitReport.render(
                services.stats().snapshot(),
                mode == ReportMode.ON,
                services.settings().nonDefault())
            .ifPresent(services.log()::reportAtExit);
      }
    } finally {
      services.stats().close();
    }
  }
}
