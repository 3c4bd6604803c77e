package io.ringway.internal.device.shm.datagram;

import io.ringway.internal.stats.Reason;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/** One socket's way to one target: when to ask for a ring, and the ring once there is one. */
final class DatagramRoute {
  private static final long FIRST_RETRY_MILLIS = 10;
  private static final long LONGEST_RETRY_MILLIS = 4000;

  /** A hold may end at any moment, however long it has lasted. */
  private static final long LONGEST_RETRY_IN_HOLD_MILLIS = 640;

  private enum Phase {
    /** The next send, once the count has run out, asks. */
    COUNTING,
    ASKING,
    /** It has a ring, waits to ask again, or will never ask again. */
    RESTING
  }

  private final ShmDatagramPort port;
  private final InetSocketAddress target;
  private volatile @Nullable OutboundRing ring;
  private volatile Phase phase = Phase.COUNTING;
  private volatile @Nullable CountDownLatch eagerWait;

  // The sending thread's alone.
  private int sendsLeft;
  private boolean asked;

  // The service thread's alone.
  private long retryMillis = FIRST_RETRY_MILLIS;
  private boolean peerHeld;

  DatagramRoute(ShmDatagramPort port, InetSocketAddress target) {
    this.port = port;
    this.target = target;
    sendsLeft = port.device().sendsBeforeAsking();
  }

  ShmDatagramPort port() {
    return port;
  }

  InetSocketAddress target() {
    return target;
  }

  boolean send(ByteBuffer datagram) {
    OutboundRing current = ring;
    if (current == null) {
      if (phase != Phase.COUNTING || --sendsLeft > 0) {
        return false;
      }
      ask();
      current = ring;
    }
    return current != null && current.send(datagram);
  }

  /** For a socket that may have rings no longer. */
  boolean sendUntilSafeToLeave(ByteBuffer datagram) {
    OutboundRing current = ring;
    return current != null && !current.leaveIfSafe() && current.send(datagram);
  }

  private void ask() {
    sendsLeft = 0;
    phase = Phase.ASKING;
    CountDownLatch wait = port.device().isEager() && !asked ? new CountDownLatch(1) : null;
    eagerWait = wait;
    asked = true;
    port.device().loop().execute(() -> new RingRequest(this).begin());
    if (wait != null) {
      ShmDatagramDevice.awaitEagerly(wait);
    }
  }

  /** Whether forgetting this route would lose nothing but a count. */
  boolean isDispensable() {
    return phase != Phase.ASKING && ring == null;
  }

  /** Service thread. */
  void attach(OutboundRing attached) {
    ring = attached;
    retryMillis = FIRST_RETRY_MILLIS;
    port.remember(attached);
    rest();
  }

  /** Service thread. Further sends ask again if the reason may pass. */
  void fallBack(Reason reason) {
    peerHeld = reason == Reason.PEER_ACCELERATION_OFF;
    if (peerHeld) {
      port.onPeerHeld();
    } else if (reason != Reason.ACCELERATION_OFF) {
      port.socket().explain(reason);
    }
    rest();
    switch (reason) {
      case REMOTE_PEER, EXCLUDED_BY_RULE, NATIVE_UNAVAILABLE, AMBIGUOUS_TARGET, BROADCAST -> {}
      case ACCELERATION_OFF, PEER_ACCELERATION_OFF -> {
        retryMillis = Math.min(retryMillis, LONGEST_RETRY_IN_HOLD_MILLIS);
        retryLater();
      }
      default -> retryLater();
    }
  }

  /** Service thread. Whether the receiver was held on the kernel when it last refused. */
  boolean isPeerHeld() {
    return peerHeld;
  }

  /** Called under the send lock. */
  void onRingClosed() {
    ring = null;
    port.device().loop().execute(this::retryLater);
  }

  private void rest() {
    phase = Phase.RESTING;
    CountDownLatch wait = eagerWait;
    if (wait != null) {
      wait.countDown();
    }
  }

  private void retryLater() {
    port.device().loop().after(retryMillis, () -> phase = Phase.COUNTING);
    retryMillis = Math.min(2 * retryMillis, LONGEST_RETRY_MILLIS);
  }
}
