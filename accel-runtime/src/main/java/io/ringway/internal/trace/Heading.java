package io.ringway.internal.trace;

/** Whether this process sent a message or received it. */
public enum Heading {
  RX,
  TX
}
