package io.ringway.internal.device.ucx;

import io.ringway.internal.stats.Text;
import io.ringway.internal.trace.Heading;
import io.ringway.internal.trace.Tracer;
import java.net.InetSocketAddress;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Where a link's messages go. It leads nowhere until the handshake has proved the peer. */
final class Route {
  private final Tracer tracer;
  private final InetSocketAddress remote;
  private @Nullable Peer peer;
  private long remoteLinkId;

  Route(Tracer tracer, InetSocketAddress remote) {
    this.tracer = tracer;
    this.remote = remote;
  }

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
      trace(Heading.TX, kind, first, second);
      peer.notice(remoteLinkId | kind, first, second);
    }
  }

  void trace(Heading heading, int kind, long first, long second) {
    if (tracer.logsControl()) {
      String text = "fabric " + Message.nameOf(kind) + " " + first + " " + second;
      tracer.control(heading, Text.address(remote), Message.NOTICE_BYTES, text);
    }
  }
}
