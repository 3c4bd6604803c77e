package io.ringway.internal.device.shm.session;

import java.io.IOException;

/** Ends a handshake from any of its steps. */
public final class RefusedException extends IOException {
  private static final long serialVersionUID = 1L;

  final Refusal refusal;

  public RefusedException(Refusal refusal) {
    super(refusal.name());
    this.refusal = refusal;
  }
}
