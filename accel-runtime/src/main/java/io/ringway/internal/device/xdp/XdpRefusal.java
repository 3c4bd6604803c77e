package io.ringway.internal.device.xdp;

import io.ringway.internal.stats.Reason;

/** Why an interface cannot be used. The message has the particulars, and the reason the fix. */
final class XdpRefusal extends Exception {
  private static final long serialVersionUID = 1;

  final Reason reason;

  XdpRefusal(Reason reason, String finding) {
    super(finding);
    this.reason = reason;
  }
}
