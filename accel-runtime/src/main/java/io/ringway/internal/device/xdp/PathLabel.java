package io.ringway.internal.device.xdp;

import io.ringway.internal.spi.DatagramEndpoint;
import io.ringway.internal.stats.DataPath;
import io.ringway.internal.stats.Reason;

/** Shows a socket on XDP from its first datagram there, since a wildcard one may never have any. */
final class PathLabel {
  private final DatagramEndpoint socket;

  /** A race between the sender and the receiver only shows it twice. */
  private boolean shown;

  PathLabel(DatagramEndpoint socket) {
    this.socket = socket;
  }

  /** Shows the socket on the kernel until its next datagram by XDP. */
  void leave(Reason reason) {
    socket.leavePath(DataPath.XDP, reason);
    shown = false;
  }

  void onTraffic() {
    if (!shown) {
      shown = true;
      socket.enterPath(DataPath.XDP);
    }
  }
}
