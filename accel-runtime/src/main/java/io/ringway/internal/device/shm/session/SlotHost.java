package io.ringway.internal.device.shm.session;

import io.ringway.internal.device.shm.arena.Arena;
import io.ringway.internal.device.shm.doorbell.DoorbellHost;
import io.ringway.internal.device.shm.doorbell.PeerDoorbells;
import io.ringway.internal.service.Services;

/** What a link needs of its {@link Session}. It leaves out the socket, so a test needs none. */
public interface SlotHost extends DoorbellHost {
  Services services();

  Arena arena();

  Slots slots();

  PeerDoorbells peerDoorbells();

  /** Whether one more lane may give its pages back in this tick. */
  boolean takeTurnToTrim();

  /** Runs a task on the service thread, but in no hurry, and takes back free slots after it. */
  void tidyUp(Runnable task);
}
