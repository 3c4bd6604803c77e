package io.ringway.internal.stats;

/** The protocol that the program asked for. */
public enum Protocol {
  TCP,
  UDP
}
