package io.ringway.internal.boot;

import io.ringway.internal.config.Setting;
import io.ringway.internal.config.Settings;
import io.ringway.internal.stats.writer.Stats;
import io.ringway.internal.tcp.Streams;
import io.ringway.internal.trace.Errors;
import io.ringway.internal.udp.DatagramSockets;
import io.ringway.internal.waiting.Clock;
import io.ringway.internal.waiting.Spinner;

/** The running Ringway, as the shim's channels and selectors see it. */
public record Transport(
    Settings settings, Stats stats, Errors errors, Streams streams, DatagramSockets datagrams) {
  public Spinner newSpinner() {
    return new Spinner(settings.get(Setting.SPIN).toNanos(), Clock.SYSTEM);
  }

  /** Whether selectors spin even when they hold kernel channels alone. */
  public boolean spinsForKernel() {
    return settings.get(Setting.SPIN_KERNEL);
  }
}
