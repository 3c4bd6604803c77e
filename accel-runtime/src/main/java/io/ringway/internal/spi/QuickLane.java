package io.ringway.internal.spi;

/**
 * One direction of a link, cut down to the usual call. That call leaves waking the peer to its
 * caller, whose release of the direction is the fence that must come first.
 */
public interface QuickLane {
  /** Whether the peer wants to hear of a call. One load, which must follow the fence. */
  boolean isPeerArmed();

  void wakePeer();
}
