package io.ringway.internal.device.shm.datagram;

/**
 * Whether an {@link InboundRing} still takes datagrams from its sender, and still gives them out.
 */
enum Intake {
  OPEN,
  /** The sender must go back to the kernel. What it has published is still delivered. */
  REVOKED,
  /** The ring holds garbage, so nothing more is read from it. */
  BROKEN,
  /** The socket receives from it no more, so what is left is stranded. */
  STOPPED,
  BROKEN_AND_STOPPED;

  Intake onRevoke() {
    return this == OPEN ? REVOKED : this;
  }

  Intake onGarbage() {
    return isStopped() ? BROKEN_AND_STOPPED : BROKEN;
  }

  Intake onStop() {
    return isBroken() ? BROKEN_AND_STOPPED : STOPPED;
  }

  boolean delivers() {
    return this == OPEN || this == REVOKED;
  }

  boolean isBroken() {
    return this == BROKEN || this == BROKEN_AND_STOPPED;
  }

  boolean isStopped() {
    return this == STOPPED || this == BROKEN_AND_STOPPED;
  }
}
