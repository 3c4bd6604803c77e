package io.ringway.internal.device.shm;

/** What occupies a slot of a session: a link, or one end of a datagram ring. */
interface Tenant {
  /** The peer has rung the relay for this slot. */
  void onEvent();

  /** Called about once a second. */
  void onTick();

  void onPeerDied();

  /** The peer may be alive, and will take the session's end for this process's death. */
  void onSessionDropped();
}
