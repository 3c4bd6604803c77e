package io.ringway.internal.device.shm.datagram;

/**
 * Where an {@link OutboundRing} stands. Each transition is given the receiver's state word, which
 * may be garbage, and whether the receiver has taken every datagram.
 */
enum OutboundState {
  UNUSED,
  IN_USE,
  CLOSED;

  /** A ring that is asked to leave stays until it is empty, or a kernel datagram could overtake. */
  OutboundState onSend(int receiverState, boolean empty) {
    if (this == CLOSED) {
      return CLOSED;
    }
    return switch (receiverState) {
      case DatagramLane.OPEN -> IN_USE;
      case DatagramLane.LEAVING -> empty ? CLOSED : this;
      case DatagramLane.WAITING -> this == UNUSED ? UNUSED : CLOSED;
      default -> CLOSED;
    };
  }

  /** Between sends. A socket that is {@code barred} may have rings no longer. */
  OutboundState onReview(int receiverState, boolean empty, boolean barred) {
    boolean leaving = barred || receiverState == DatagramLane.LEAVING;
    return receiverState == DatagramLane.ENDED || (leaving && empty) ? CLOSED : this;
  }
}
