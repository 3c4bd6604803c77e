package io.ringway.internal.device.shm.doorbell;

/**
 * How to reach the other end of one link: its process's doorbells, and its slot in their queues.
 */
public record PeerAddress(PeerDoorbells doorbells, int slot) {
  /** Wakes whoever armed the word. Returns whether that took a system call. */
  public boolean ring(ArmWord word) {
    return ArmWord.ring(word.address(), doorbells, slot);
  }

  /** Makes the peer's service thread look at the link. */
  public void raiseEvent() {
    doorbells.ring(ReadyQueues.SERVICE_DOORBELL, slot);
  }

  public int flowTag() {
    return flowTagOf(slot);
  }

  /** Packets carry their receiver's slot, plus one so that zeroed memory matches no flow. */
  public static int flowTagOf(int slot) {
    return slot + 1;
  }
}
