package io.ringway.internal.stats;

/** What a counter describes. The ordinal is stored, so new scopes go last. */
public enum Scope {
  PROCESS,
  SOCKET,
  RING,
  POOL,
  SELECTOR
}
