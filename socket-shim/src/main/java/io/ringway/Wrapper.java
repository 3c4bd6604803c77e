package io.ringway;

/** A Ringway channel: one that wraps a channel of the JDK's, and so can join a Ringway selector. */
interface Wrapper {
  InnerKeys innerKeys();
}
