package io.ringway.internal.device.shm.datagram;

/**
 * Where an {@link OutboundRing} stands. Each transition is given the receiver's state word, which
 * may be garbage, and whether the receiver has taken or claimed every datagram.
 */
enum OutboundState {
  UNUSED,
  IN_USE,
  CLOSED;

  /** A ring that is asked to leave stays until then, or a kernel datagram could overtake. */
  OutboundState onSend(int receiverState, boolean safe) {
    if (this == CLOSED) {
      return CLOSED;
    }
    return switch (receiverState) {
      case DatagramLane.OPEN -> IN_USE;
      case DatagramLane.LEAVING -> safe ? CLOSED : this;
      case DatagramLane.WAITING -> this == UNUSED ? UNUSED : CLOSED;
      default -> CLOSED;
    };
  }

  /** Between sends. A socket that is {@code barred} may have rings no longer. */
  OutboundState onReview(int receiverState, boolean safe, boolean barred) {
    boolean leaving = barred || receiverState == DatagramLane.LEAVING;
    return receiverState == DatagramLane.ENDED || (leaving && safe) ? CLOSED : this;
  }
}
