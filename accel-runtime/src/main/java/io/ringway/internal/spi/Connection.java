package io.ringway.internal.spi;

import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.writer.SocketSlot;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** A stream as a device sees it. No method blocks, so the service thread may call them all. */
public interface Connection {
  InetSocketAddress localAddress();

  InetSocketAddress remoteAddress();

  /** Whether this end connected, rather than accepted. */
  boolean isClient();

  /** Whether the addresses alone show that the peer is on this host. */
  default boolean isWithinOneAddress() {
    InetAddress remote = remoteAddress().getAddress();
    return remote.isLoopbackAddress() || remote.equals(localAddress().getAddress());
  }

  default InetSocketAddress clientAddress() {
    return isClient() ? localAddress() : remoteAddress();
  }

  /** As it is now, or null if the kernel cannot give one. The native bindings must have loaded. */
  default @Nullable Fingerprint fingerprint() {
    return null;
  }

  SocketSlot counters();

  /** Whether the channel is open and its kernel socket's descriptor passes the test. */
  boolean testDescriptor(IntPredicate test);

  /** Records why the connection is on the kernel while its handshake goes on. */
  void explain(Reason reason);

  /** Ends the handshake with no link. Further traffic starts another if the reason may pass. */
  void fallBack(Reason reason);

  /** Whether a later device reaches the peer too. */
  default boolean hasOtherDevice() {
    return false;
  }

  /** Lets that device try, or falls back if there is none. */
  default void passOn(Reason reason) {
    fallBack(reason);
  }

  /** Hands over a link with its first reference. Returns false if the channel has closed. */
  boolean attach(Link link);

  /** The link's state has changed: an invitation, a switch, armed readiness, or a failure. */
  void onLinkEvent();

  /** Called about once a second while the link exists. */
  void onTick();

  /** The link's last reference is gone, and the device is done with this connection. */
  void onLinkReleased();
}
