package io.ringway.internal.device.ucx;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Where a link's messages go. It leads nowhere until the handshake has proved the peer. */
final class Route {
  private @Nullable Peer peer;
  private long remoteLinkId;

  void bind(Peer to, long linkId) {
    peer = to;
    remoteLinkId = linkId;
  }

  boolean isBound() {
    return peer != null;
  }

  Peer peer() {
    return Objects.requireNonNull(peer);
  }

  long remoteLinkId() {
    return remoteLinkId;
  }

  void notice(int kind, long first, long second) {
    if (peer != null) {
      peer.notice(remoteLinkId | kind, first, second);
    }
  }
}
