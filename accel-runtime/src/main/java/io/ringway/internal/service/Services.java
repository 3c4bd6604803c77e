package io.ringway.internal.service;

import io.ringway.internal.config.Settings;
import io.ringway.internal.stats.writer.Stats;
import io.ringway.internal.trace.Tracer;

/** The process-wide parts that every device is given. */
public record Services(
    Settings settings, Stats stats, Log log, ServiceLoop loop, MemoryBudget budget, Tracer tracer) {
  public Services(Settings settings, Stats stats, Log log, ServiceLoop loop, MemoryBudget budget) {
    this(
        settings,
        stats,
        log,
        loop,
        budget,
        new Tracer(settings, stats, new TraceOutput(log, loop)));
  }
}
