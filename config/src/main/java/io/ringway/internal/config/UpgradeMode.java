package io.ringway.internal.config;

/** When a connection moves from the kernel to rings. */
public enum UpgradeMode {
  AUTO,
  EAGER,
  OFF
}
