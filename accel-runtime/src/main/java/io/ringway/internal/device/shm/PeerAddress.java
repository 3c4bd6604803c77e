package io.ringway.internal.device.shm;

/** How to reach the other end of one link: its process's bells, and its slot among their bits. */
record PeerAddress(PeerBells bells, int slot) {
  /** Wakes whoever armed the word. Returns whether that took a system call. */
  boolean ring(ArmWord word) {
    return word.ring(bells, slot);
  }

  /** Makes the peer's service thread look at the link. */
  void raiseEvent() {
    bells.ring(BellBoard.RELAY_TOKEN, slot);
  }

  int flowTag() {
    return flowTagOf(slot);
  }

  /** Packets carry their receiver's slot, plus one so that zeroed memory matches no flow. */
  static int flowTagOf(int slot) {
    return slot + 1;
  }
}
