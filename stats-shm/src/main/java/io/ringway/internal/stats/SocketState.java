package io.ringway.internal.stats;

/** Where an open socket is in its life. */
public enum SocketState {
  LISTENING,
  CONNECTED,
  HALF_CLOSED,
  BOUND
}
