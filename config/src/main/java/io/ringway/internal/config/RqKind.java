package io.ringway.internal.config;

/** How a receive queue gives its buffers to packets. */
public enum RqKind {
  STRIDING,
  REGULAR
}
