package io.ringway.internal.device.shm.session;

import io.ringway.internal.device.shm.doorbell.DoorbellHost;
import io.ringway.internal.device.shm.doorbell.PeerDoorbells;
import io.ringway.internal.service.Services;

/** What a link needs of its {@link Session}. It leaves out the socket, so a test needs none. */
public interface SlotHost extends DoorbellHost {
  Services services();

  PeerDoorbells peerDoorbells();

  /** Service thread. Whether one more link that has fallen idle may trim in this tick. */
  boolean takeTurnToTrim();

  /** Service thread. */
  void releaseSlot(int slot);
}
