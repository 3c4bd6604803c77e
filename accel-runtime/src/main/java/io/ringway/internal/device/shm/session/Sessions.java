package io.ringway.internal.device.shm.session;

import io.ringway.internal.config.Setting;
import io.ringway.internal.device.shm.arena.ArenaLayout;
import io.ringway.internal.device.shm.arena.LaneShape;
import io.ringway.internal.device.shm.session.ControlMessage.Accept;
import io.ringway.internal.device.shm.session.ControlMessage.Hello;
import io.ringway.internal.device.shm.session.ControlMessage.Offer;
import io.ringway.internal.device.shm.session.ControlMessage.OpenSession;
import io.ringway.internal.device.shm.session.ControlMessage.Refuse;
import io.ringway.internal.device.shm.session.ControlMessage.UseSession;
import io.ringway.internal.os.Linux;
import io.ringway.internal.service.Services;
import java.io.IOException;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * This process's sessions, and whom it trusts with one. It routes each offer and each answer by its
 * ticket. Used by the service thread.
 */
public final class Sessions {
  /** Looks after the handshakes that are under way. */
  public interface Listener {
    /** Called about once a second, ahead of the sessions' own tick. */
    void onTick();

    void onSessionEnded(Session session, Refusal refusal);
  }

  /** Waits for an offer. */
  public interface Follower {
    void onOffer(Session session, Offer offer, int fd);

    /** The leader has opened or found the session, but has no place to offer there. */
    default void onNoOffer(Refuse refuse) {}
  }

  /** Has made an offer, and waits for the answer. */
  public interface Leader {
    void onAccept(Session session, Accept accept);

    void onRefuse(Session session, Refuse refuse);
  }

  /** What needs the native bindings, or is slow to make. */
  private record Started(
      Linux linux, UUID processId, long descriptorLimit, DescriptorBudget descriptors) {}

  private final Services services;
  private final Listener listener;
  private final LaneShape shape;
  private final Map<Long, Follower> byOwnTicket = new HashMap<>();
  private final Map<Long, Leader> byPeerTicket = new HashMap<>();
  private final Map<UUID, Session> sessionsLed = new HashMap<>();
  private final List<Session> sessions = new ArrayList<>();

  private @Nullable Started started;

  public Sessions(Services services, Listener listener) {
    this.services = services;
    this.listener = listener;
    shape = LaneShape.of(services.settings());
  }

  public static boolean isLocal(InetAddress address) {
    return address.isLoopbackAddress() || AddressProbe.isOwn(address);
  }

  /** Loads the native bindings, the first time. */
  public void start() throws IOException {
    if (started == null) {
      Linux linux = services.loop().linux();
      Linux.requireSpareDescriptors();
      services.budget().prepare();
      long descriptorLimit = linux.descriptorLimit();
      DescriptorBudget descriptors = new DescriptorBudget(linux, descriptorLimit);
      UUID processId = new UUID(linux.randomLong(), linux.randomLong());
      started = new Started(linux, processId, descriptorLimit, descriptors);
      services.loop().everySecond(this::onTick);
    }
  }

  private void onTick() {
    listener.onTick();
    sessions.removeIf(Session::isFinished);
    sessions.forEach(Session::onTick);
  }

  public long descriptorLimit() {
    return Objects.requireNonNull(started).descriptorLimit;
  }

  public DescriptorBudget descriptors() {
    return Objects.requireNonNull(started).descriptors;
  }

  public Services services() {
    return services;
  }

  public Linux linux() {
    return Objects.requireNonNull(started).linux;
  }

  public UUID processId() {
    return Objects.requireNonNull(started).processId;
  }

  public LaneShape shape() {
    return shape;
  }

  /** The overflow uid stands for every user that this namespace does not map, so for none. */
  public boolean trusts(int uid) {
    return uid != linux().overflowUid()
        && (uid == linux().uid() || services.settings().get(Setting.TRUST_UIDS).contains(uid));
  }

  /**
   * On success the rendezvous channel has become the session, or is closed for the existing one.
   */
  Session leadSession(ControlChannel rendezvous, Hello peer) throws IOException {
    Session session = sessionsLed.get(peer.process());
    if (session != null) {
      rendezvous.send(new UseSession());
      rendezvous.close();
      return session;
    }
    ArenaLayout layout = new ArenaLayout(shape, peer.shape());
    int fd = linux().createSealedMemory("ringway-arena", layout.fileBytes());
    try {
      session = new Session(this, rendezvous, fd, layout, true);
    } catch (IOException e) {
      linux().close(fd);
      throw e;
    }
    rendezvous.send(new OpenSession(shape), fd);
    session.start();
    sessionsLed.put(peer.process(), session);
    return session;
  }

  /** Returns the ticket that the offer will carry. */
  public long awaitOffer(Follower follower) throws IOException {
    long ticket = linux().randomLong();
    byOwnTicket.put(ticket, follower);
    return ticket;
  }

  public void stopAwaitingOffer(long ticket) {
    byOwnTicket.remove(ticket);
  }

  public void awaitAnswer(long peerTicket, Leader leader) {
    byPeerTicket.put(peerTicket, leader);
  }

  public void stopAwaitingAnswer(long peerTicket) {
    byPeerTicket.remove(peerTicket);
  }

  void sessionStarted(Session session) {
    sessions.add(session);
  }

  void sessionEnded(Session session, Refusal refusal) {
    sessionsLed.values().remove(session);
    listener.onSessionEnded(session, refusal);
  }

  void onOffer(Session session, Offer offer, int fd) {
    Follower follower = byOwnTicket.get(offer.ticket());
    if (follower == null) {
      session.refuse(offer, Refusal.FAILED);
    } else {
      follower.onOffer(session, offer, fd);
    }
  }

  void onAccept(Session session, Accept accept) {
    Leader leader = byPeerTicket.get(accept.ticket());
    if (leader != null) {
      leader.onAccept(session, accept);
    }
  }

  void onRefuse(Session session, Refuse refuse) {
    Leader leader = byPeerTicket.get(refuse.ticket());
    Follower follower = byOwnTicket.get(refuse.ticket());
    if (leader != null) {
      leader.onRefuse(session, refuse);
    } else if (follower != null) {
      follower.onNoOffer(refuse);
    }
  }
}
