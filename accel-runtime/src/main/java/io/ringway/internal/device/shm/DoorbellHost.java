package io.ringway.internal.device.shm;

import io.ringway.internal.os.Linux;

/** What a selector's doorbell needs of the session with one peer. Any thread may call it. */
interface DoorbellHost {
  int NO_TOKEN = 0;

  Linux linux();

  /** This process's, which the peer fills. */
  BellBoard board();

  /** Returns {@link #NO_TOKEN} if all are taken. The caller holds a link of this session. */
  int takeBellToken();

  /** Gives the peer the eventfd with which to ring. Takes over the descriptor. */
  void announceBell(int token, int eventFd);

  void returnBellToken(int token);

  /** Whether the peer can ring no more. */
  boolean isOver();
}
