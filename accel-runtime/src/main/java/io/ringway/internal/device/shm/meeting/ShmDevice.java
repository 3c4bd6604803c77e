package io.ringway.internal.device.shm.meeting;

import io.ringway.internal.device.shm.session.Refusal;
import io.ringway.internal.device.shm.session.RefusedException;
import io.ringway.internal.device.shm.session.Rendezvous;
import io.ringway.internal.device.shm.session.Session;
import io.ringway.internal.device.shm.session.Sessions;
import io.ringway.internal.service.Services;
import io.ringway.internal.spi.Connection;
import io.ringway.internal.spi.Device;
import io.ringway.internal.spi.Meeting;
import io.ringway.internal.spi.OpenConnections;
import io.ringway.internal.stats.Reason;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Upgrades connections within one network namespace, and bounds how many handshakes run at once.
 */
public final class ShmDevice implements Device, Sessions.Listener {
  private static final int MAX_HANDSHAKES = 4096;

  /** Each handshake holds a descriptor, and the program's own needs come first. */
  private static final int DESCRIPTOR_SHARE = 8;

  private final Sessions sessions;
  private final KnownPeers byAddresses = new KnownPeers(null);
  private final KnownPeers byFingerprint;
  private final Map<Connection, Handshake> byConnection = new HashMap<>();

  public ShmDevice(Services services, OpenConnections open) {
    byFingerprint = new KnownPeers(open);
    sessions = new Sessions(services, this);
  }

  /** Datagrams share them. */
  public Sessions sessions() {
    return sessions;
  }

  KnownPeers knownPeers(boolean throughFolder) {
    return throughFolder ? byFingerprint : byAddresses;
  }

  @Override
  public @Nullable Meeting meetKnownPeer(Connection connection) {
    return byAddresses.meet(connection);
  }

  @Override
  public boolean reaches(Connection connection) {
    InetAddress peer = connection.remoteAddress().getAddress();
    return peer.equals(connection.localAddress().getAddress()) || Sessions.isLocal(peer);
  }

  @Override
  public void upgrade(Connection connection) throws IOException {
    sessions.start();
    long maxHandshakes = maxHandshakes();
    if (byConnection.size() >= maxHandshakes) {
      connection.fallBack(Reason.TOO_MANY_HANDSHAKES);
      return;
    }
    if (!sessions.descriptors().hasSpare()) {
      connection.fallBack(Reason.NO_DESCRIPTORS);
      return;
    }
    Handshake handshake = new Handshake(this, connection);
    byConnection.put(connection, handshake);
    // Half of the places are kept for visits. Otherwise two busy processes could fill theirs with
    // different connections, and each wait in vain for the other.
    if (byConnection.size() <= maxHandshakes / 2) {
      handshake.meet();
    } else {
      handshake.visit();
    }
  }

  private long maxHandshakes() {
    return Math.min(MAX_HANDSHAKES, sessions.descriptorLimit() / DESCRIPTOR_SHARE);
  }

  /** Begins the handshake on a socket at whose other end the folder has found the peer. */
  Handshake join(Connection connection, Rendezvous search) throws IOException {
    if (byConnection.size() >= maxHandshakes()) {
      throw new RefusedException(Refusal.BUSY);
    }
    Handshake handshake = new Handshake(this, connection);
    byConnection.put(connection, handshake);
    handshake.join(search);
    return handshake;
  }

  @Override
  public void withdraw(Connection connection) {
    Handshake handshake = byConnection.get(connection);
    if (handshake != null) {
      handshake.withdraw();
    }
  }

  @Override
  public void prepare() throws IOException {
    sessions.start();
  }

  @Override
  public Runnable advertise(InetSocketAddress listener) throws IOException {
    sessions.start();
    return EagerListener.advertise(sessions, listener);
  }

  /** A peer that has closed never answers, and an accept may be the writer's own next step. */
  @Override
  public boolean isPeerUpgrading(Connection connection) {
    Handshake handshake = byConnection.get(connection);
    // In this order: a listener that has closed had asked for all that it accepted.
    boolean known =
        handshake == null
            || EagerListener.isAt(sessions, connection.remoteAddress())
            || handshake.hasFoundPeer();
    return known
        && sessions.linux().isAccepted(connection.remoteAddress(), connection.localAddress());
  }

  @Override
  public void onTick() {
    long now = System.nanoTime();
    List.copyOf(byConnection.values()).forEach(handshake -> handshake.expireIfDue(now));
  }

  @Override
  public void onSessionEnded(Session session, Refusal refusal) {
    byAddresses.forget(session);
    byFingerprint.forget(session);
    List.copyOf(byConnection.values())
        .forEach(handshake -> handshake.onSessionEnded(session, refusal));
  }

  void forget(Handshake handshake) {
    byConnection.remove(handshake.connection(), handshake);
  }
}
