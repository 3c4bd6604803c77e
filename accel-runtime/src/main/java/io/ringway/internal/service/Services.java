package io.ringway.internal.service;

import io.ringway.internal.config.Settings;
import io.ringway.internal.stats.Stats;

/** The process-wide parts that every device is given. */
public record Services(
    Settings settings, Stats stats, Log log, ServiceLoop loop, MemoryBudget budget) {}
