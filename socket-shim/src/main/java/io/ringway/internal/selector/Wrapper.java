package io.ringway.internal.selector;

/** A Ringway channel: one that wraps a channel of the JDK's, and so can join a Ringway selector. */
public interface Wrapper {
  InnerKeys innerKeys();
}
