package io.ringway.internal.device.shm.datagram;

/** How far the service thread has come in taking an {@link InboundRing} down. */
enum InboundPhase {
  SERVING,
  /** The sender has gone and the ring is empty, so the socket has been asked to stop it. */
  WITHDRAWN,
  /** It has been counted for the last time, and the session has let go of it. */
  FINISHED;

  /** How many seconds to wait for a sender to take up the ring, or to let go of it. */
  static final int SENDER_TIMEOUT_TICKS = 10;

  /** A stopped ring waits for its sender, since a send under way may strand one more datagram. */
  InboundPhase next(Intake intake, boolean senderGone, boolean empty, int ticksStopped) {
    if (intake.isStopped()) {
      return senderGone || ticksStopped >= SENDER_TIMEOUT_TICKS ? FINISHED : this;
    }
    return this == SERVING && senderGone && empty ? WITHDRAWN : this;
  }
}
