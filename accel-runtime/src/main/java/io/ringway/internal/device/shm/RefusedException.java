package io.ringway.internal.device.shm;

import java.io.IOException;

/** Ends a handshake from any of its steps. */
final class RefusedException extends IOException {
  private static final long serialVersionUID = 1L;

  final Refusal refusal;

  RefusedException(Refusal refusal) {
    super(refusal.name());
    this.refusal = refusal;
  }
}
