package io.ringway.internal.device.shm.doorbell;

import io.ringway.internal.os.Linux;

/** What a selector's doorbell needs of the session with one peer. Any thread may call it. */
public interface DoorbellHost {
  int NO_DOORBELL = 0;

  Linux linux();

  /** This process's, which the peer fills. */
  ReadyQueues readyQueues();

  /** Returns {@link #NO_DOORBELL} if all are taken. The caller holds a link of this session. */
  int takeDoorbellId();

  /** Whether this doorbell may have an eventfd. It is paid for until the id is returned. */
  default boolean affordEventFd(int doorbellId) {
    return true;
  }

  /** Gives the peer the eventfd with which to ring. Takes over the descriptor. */
  void announceDoorbell(int doorbellId, int eventFd);

  void returnDoorbellId(int doorbellId);

  /** Whether the peer can ring no more. */
  boolean isOver();
}
