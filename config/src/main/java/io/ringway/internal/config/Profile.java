package io.ringway.internal.config;

/** A named set of defaults. */
public enum Profile {
  DEFAULT,
  LATENCY,
  EFFICIENT
}
