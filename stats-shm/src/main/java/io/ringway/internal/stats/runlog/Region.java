package io.ringway.internal.stats.runlog;

import java.util.Locale;

/** The parts of a run log. Each is checked, and may be lost, by itself. */
public enum Region {
  PROCESS(1),
  SETTINGS(2),
  TOTALS(3),
  PEERS(4),
  PORTS(5),
  MESSAGE_SIZES(6),
  TIMELINE(7),
  REASONS(8),
  ANOMALIES(9);

  final int type;

  Region(int type) {
    this.type = type;
  }

  /** The name in messages and in JSON. */
  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }
}
