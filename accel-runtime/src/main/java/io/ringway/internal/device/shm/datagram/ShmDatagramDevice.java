package io.ringway.internal.device.shm.datagram;

import io.ringway.internal.config.Setting;
import io.ringway.internal.config.Settings;
import io.ringway.internal.config.UpgradeMode;
import io.ringway.internal.device.shm.session.Sessions;
import io.ringway.internal.jdk.AfterShutdownHooks;
import io.ringway.internal.os.ErrnoException;
import io.ringway.internal.service.ServiceLoop;
import io.ringway.internal.spi.DatagramDevice;
import io.ringway.internal.spi.DatagramEndpoint;
import io.ringway.internal.spi.DatagramPort;
import io.ringway.internal.stats.Reason;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** Carries datagrams between the sockets of one host, over the sessions that streams use too. */
public final class ShmDatagramDevice implements DatagramDevice {
  private static final long EAGER_WAIT_SECONDS = 2;

  /** Ample for a send under way, unless its thread has lost the processor. */
  private static final long EXIT_GRACE_NANOS = 2_000_000;

  private final Sessions sessions;
  private final boolean eager;
  private final int sendsBeforeAsking;
  private final Set<InboundRing> inboundRings = ConcurrentHashMap.newKeySet();
  private final Set<OutboundRing> outboundRings = ConcurrentHashMap.newKeySet();
  private final AtomicLong unreadAtExit = new AtomicLong();
  private volatile boolean exiting;

  // The service thread's alone.
  private boolean warnedOfLoadFailure;

  public ShmDatagramDevice(Sessions sessions) {
    this.sessions = sessions;
    Settings settings = sessions.services().settings();
    eager = settings.get(Setting.UPGRADE) == UpgradeMode.EAGER;
    sendsBeforeAsking = eager ? 0 : settings.get(Setting.UPGRADE_AFTER);
  }

  @Override
  public DatagramPort open(DatagramEndpoint socket) {
    ShmDatagramPort port = new ShmDatagramPort(this, socket);
    if (eager) {
      port.listenEagerly();
    }
    return port;
  }

  @Override
  public void refreshDrops() {
    inboundRings.forEach(InboundRing::refreshDrops);
  }

  @Override
  public long settleAtExit() {
    exiting = true;
    outboundRings.forEach(OutboundRing::review);
    // Or the senders would fill rings that nobody reads, and report the loss.
    inboundRings.forEach(InboundRing::revoke);
    if (inboundRings.stream().anyMatch(InboundRing::isHeldBySender)) {
      LockSupport.parkNanos(EXIT_GRACE_NANOS);
    }
    inboundRings.forEach(InboundRing::closeBooks);
    return unreadAtExit.get();
  }

  /** A shutdown hook that closes a socket on a live feed is as healthy as one that does not. */
  void onStranded(long datagrams) {
    if (AfterShutdownHooks.hasExitBegun()) {
      unreadAtExit.addAndGet(datagrams);
    }
  }

  boolean isExiting() {
    return exiting;
  }

  static void awaitEagerly(CountDownLatch decision) {
    try {
      boolean unused = decision.await(EAGER_WAIT_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  Reason explainLoadFailure(IOException failure) {
    if (ErrnoException.isOutOfDescriptors(failure)) {
      return Reason.NO_DESCRIPTORS;
    }
    if (!warnedOfLoadFailure) {
      warnedOfLoadFailure = true;
      sessions.services().log().warn("datagrams stay on the kernel: " + failure.getMessage());
    }
    return Reason.NATIVE_UNAVAILABLE;
  }

  Sessions sessions() {
    return sessions;
  }

  ServiceLoop loop() {
    return sessions.services().loop();
  }

  boolean isEager() {
    return eager;
  }

  int sendsBeforeAsking() {
    return sendsBeforeAsking;
  }

  Set<InboundRing> inboundRings() {
    return inboundRings;
  }

  Set<OutboundRing> outboundRings() {
    return outboundRings;
  }
}
