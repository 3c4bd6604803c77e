package io.ringway.internal.config;

/** When the exit report is printed. */
public enum ReportMode {
  AUTO,
  ON,
  OFF
}
