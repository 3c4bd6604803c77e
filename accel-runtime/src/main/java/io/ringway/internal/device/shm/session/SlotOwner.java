package io.ringway.internal.device.shm.session;

/** What occupies a slot of a session: a link, or one end of a datagram ring. */
public interface SlotOwner {
  /** The peer has rung the service thread's doorbell for this slot. */
  void onEvent();

  /** Called about once a second. */
  void onTick();

  void onPeerDied();

  /** The peer may be alive, and will take the session's end for this process's death. */
  void onSessionDropped();
}
