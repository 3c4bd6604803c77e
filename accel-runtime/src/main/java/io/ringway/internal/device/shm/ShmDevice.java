package io.ringway.internal.device.shm;

import io.ringway.internal.config.Setting;
import io.ringway.internal.device.shm.ControlMessage.Accept;
import io.ringway.internal.device.shm.ControlMessage.Offer;
import io.ringway.internal.device.shm.ControlMessage.OpenSession;
import io.ringway.internal.device.shm.ControlMessage.Refuse;
import io.ringway.internal.device.shm.ControlMessage.UseSession;
import io.ringway.internal.os.Linux;
import io.ringway.internal.service.Services;
import io.ringway.internal.spi.Connection;
import io.ringway.internal.spi.Device;
import io.ringway.internal.stats.Reason;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Keeps this process's handshakes and sessions, and routes each message to its handshake. */
public final class ShmDevice implements Device {
  private static final int MAX_HANDSHAKES = 4096;

  /** Each handshake holds a descriptor, and the program's own needs come first. */
  private static final int DESCRIPTOR_SHARE = 8;

  private final Services services;
  private final LaneShape shape;
  private final Map<Connection, Handshake> byConnection = new HashMap<>();
  private final Map<Long, Handshake> byOwnTicket = new HashMap<>();
  private final Map<Long, Handshake> byPeerTicket = new HashMap<>();
  private final Map<Long, RingRequest> ringRequests = new HashMap<>();
  private final Map<UUID, Session> sessionsLed = new HashMap<>();
  private final List<Session> sessions = new ArrayList<>();

  private @Nullable Started started;

  /** What needs the native bindings, or is slow to make. */
  private record Started(Linux linux, SecureRandom random, UUID processId, long maxHandshakes) {}

  public ShmDevice(Services services) {
    this.services = services;
    shape = LaneShape.of(services.settings());
  }

  @Override
  public boolean reaches(Connection connection) {
    InetAddress peer = connection.remoteAddress().getAddress();
    return peer.equals(connection.localAddress().getAddress()) || isLocal(peer);
  }

  static boolean isLocal(InetAddress address) {
    try {
      return address.isLoopbackAddress() || NetworkInterface.getByInetAddress(address) != null;
    } catch (SocketException e) {
      return false;
    }
  }

  /** Loads the native bindings, the first time. */
  void start() throws IOException {
    if (started == null) {
      Linux linux = services.loop().linux();
      Linux.requireSpareDescriptors();
      services.budget().prepare();
      long maxHandshakes = Math.min(MAX_HANDSHAKES, linux.descriptorLimit() / DESCRIPTOR_SHARE);
      started = new Started(linux, new SecureRandom(), UUID.randomUUID(), maxHandshakes);
      services.loop().everySecond(this::onTick);
    }
  }

  @Override
  public void upgrade(Connection connection) throws IOException {
    start();
    Started started = Objects.requireNonNull(this.started);
    if (byConnection.size() >= started.maxHandshakes) {
      connection.fallBack(Reason.TOO_MANY_HANDSHAKES);
      return;
    }
    Handshake handshake = new Handshake(this, connection, started.random.nextLong());
    byConnection.put(connection, handshake);
    byOwnTicket.put(handshake.ticket(), handshake);
    // Half of the places are kept for visits. Otherwise two busy processes could fill theirs with
    // different connections, and each wait in vain for the other.
    if (byConnection.size() <= started.maxHandshakes / 2) {
      handshake.meet();
    } else {
      handshake.visit();
    }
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
    start();
  }

  @Override
  public Runnable advertise(InetSocketAddress listener) throws IOException {
    start();
    return EagerListener.advertise(this, listener);
  }

  /** A peer that has closed never answers, and an accept may be the writer's own next step. */
  @Override
  public boolean isPeerUpgrading(Connection connection) {
    Handshake handshake = byConnection.get(connection);
    // In this order: a listener that has closed had asked for all that it accepted.
    boolean known =
        handshake == null
            || EagerListener.isAt(this, connection.remoteAddress())
            || handshake.hasFoundPeer();
    return known && linux().isAccepted(connection.remoteAddress(), connection.localAddress());
  }

  private void onTick() {
    long now = System.nanoTime();
    List.copyOf(byConnection.values()).forEach(handshake -> handshake.expireIfDue(now));
    sessions.removeIf(Session::isFinished);
    sessions.forEach(Session::onTick);
  }

  Services services() {
    return services;
  }

  Linux linux() {
    return Objects.requireNonNull(started).linux;
  }

  UUID processId() {
    return Objects.requireNonNull(started).processId;
  }

  LaneShape shape() {
    return shape;
  }

  /** The overflow uid stands for every user that this namespace does not map, so for none. */
  boolean trusts(int uid) {
    return uid != linux().overflowUid()
        && (uid == linux().uid() || services.settings().get(Setting.TRUST_UIDS).contains(uid));
  }

  /**
   * On success the rendezvous channel has become the session, or is closed for the existing one.
   */
  Session leadSession(ControlChannel rendezvous, UUID peer) throws IOException {
    Session session = sessionsLed.get(peer);
    if (session != null) {
      rendezvous.send(new UseSession());
      rendezvous.close();
      return session;
    }
    int fd = linux().createSealedMemory("ringway-bells", Session.MEMORY_BYTES);
    try {
      session = new Session(this, rendezvous, fd, true);
    } catch (IOException e) {
      linux().close(fd);
      throw e;
    }
    rendezvous.send(new OpenSession(), fd);
    session.start();
    sessionsLed.put(peer, session);
    return session;
  }

  /** Returns the ticket that the offer will carry. */
  long awaitOffer(RingRequest request) {
    long ticket = Objects.requireNonNull(started).random.nextLong();
    ringRequests.put(ticket, request);
    return ticket;
  }

  void stopAwaitingOffer(long ticket) {
    ringRequests.remove(ticket);
  }

  void sessionStarted(Session session) {
    sessions.add(session);
  }

  void sessionEnded(Session session, Refusal refusal) {
    sessionsLed.values().remove(session);
    List.copyOf(byConnection.values())
        .forEach(handshake -> handshake.onSessionEnded(session, refusal));
  }

  void offered(long peerTicket, Handshake handshake) {
    byPeerTicket.put(peerTicket, handshake);
  }

  void answered(long peerTicket) {
    byPeerTicket.remove(peerTicket);
  }

  void forget(Handshake handshake) {
    byConnection.remove(handshake.connection(), handshake);
    byOwnTicket.remove(handshake.ticket());
  }

  void onOffer(Session session, Offer offer, int fd) {
    Handshake handshake = byOwnTicket.get(offer.ticket());
    RingRequest request = ringRequests.get(offer.ticket());
    if (request != null) {
      request.onOffer(session, offer, fd);
    } else if (handshake == null) {
      session.channel().send(new Refuse(offer.ticket(), Refusal.FAILED));
    } else {
      handshake.onOffer(session, offer, fd);
    }
  }

  void onAccept(Session session, Accept accept) {
    Handshake handshake = byPeerTicket.get(accept.ticket());
    if (handshake != null) {
      handshake.onAccept(session, accept);
    }
  }

  void onRefuse(Session session, Refuse refuse) {
    Handshake handshake = byPeerTicket.get(refuse.ticket());
    if (handshake != null) {
      handshake.onRefuse(session, refuse);
    }
  }
}
