package io.ringway.internal.spi;

import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.writer.SocketSlot;
import java.net.InetSocketAddress;
import java.util.function.IntPredicate;

/** A stream as a device sees it. No method blocks, so the service thread may call them all. */
public interface Connection {
  InetSocketAddress localAddress();

  InetSocketAddress remoteAddress();

  /** Whether this end connected, rather than accepted. */
  boolean isClient();

  SocketSlot counters();

  /** Whether the channel is open and its kernel socket's descriptor passes the test. */
  boolean testDescriptor(IntPredicate test);

  /** Records why the connection is on the kernel while its handshake goes on. */
  void explain(Reason reason);

  /** Ends the handshake with no link. Further traffic starts another if the reason may pass. */
  void fallBack(Reason reason);

  /** Hands over a link with its first reference. Returns false if the channel has closed. */
  boolean attach(Link link);

  /** The link's state has changed: an invitation, a switch, armed readiness, or a failure. */
  void onLinkEvent();

  /** Called about once a second while the link exists. */
  void onTick();

  /** The link's last reference is gone, and the device is done with this connection. */
  void onLinkReleased();
}
