package io.ringway.internal.device.shm.meeting;

import io.ringway.internal.device.shm.arena.LaneShape;
import io.ringway.internal.device.shm.arena.Place;
import io.ringway.internal.device.shm.session.ControlMessage;
import io.ringway.internal.device.shm.session.ControlMessage.Accept;
import io.ringway.internal.device.shm.session.ControlMessage.Hello;
import io.ringway.internal.device.shm.session.ControlMessage.Offer;
import io.ringway.internal.device.shm.session.ControlMessage.OpenSession;
import io.ringway.internal.device.shm.session.ControlMessage.Proof;
import io.ringway.internal.device.shm.session.ControlMessage.Refuse;
import io.ringway.internal.device.shm.session.ControlMessage.Satisfied;
import io.ringway.internal.device.shm.session.ControlMessage.UseSession;
import io.ringway.internal.device.shm.session.Refusal;
import io.ringway.internal.device.shm.session.RefusedException;
import io.ringway.internal.device.shm.session.Rendezvous;
import io.ringway.internal.device.shm.session.RendezvousName;
import io.ringway.internal.device.shm.session.Session;
import io.ringway.internal.device.shm.session.Sessions;
import io.ringway.internal.device.shm.stream.ShmLink;
import io.ringway.internal.os.ControlListener;
import io.ringway.internal.os.ControlSocket;
import io.ringway.internal.os.Linux;
import io.ringway.internal.service.MemoryBudget;
import io.ringway.internal.service.ServiceLoop;
import io.ringway.internal.spi.Connection;
import io.ringway.internal.stats.Reason;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One connection's way to a link, on the service thread. It needs no knowledge of the peer, and so
 * is how two processes first meet.
 *
 * <pre>
 * both      bind the name or connect to it, unless the folder has brought them together
 * both      check the peer's uid; Hello
 * doubted   Proof, which the other answers with Satisfied
 * leader    OpenSession or UseSession; then, on the session, Offer
 * follower  Accept or Refuse
 * </pre>
 *
 * The process with the lower id leads, so two processes never open two sessions.
 */
final class Handshake extends Rendezvous implements Sessions.Leader, Sessions.Follower {
  private static final long TIMEOUT_NANOS = TimeUnit.SECONDS.toNanos(5);

  /** Giving up on an offer is final if the follower then takes it, and offers queue in a burst. */
  private static final long OFFER_TIMEOUT_NANOS = TimeUnit.SECONDS.toNanos(60);

  private static final int MEETING_TRIES = 50;
  private static final int MEETING_RETRY_MILLIS = 2;

  /** A shorter silence says nothing of the peer, since one end always asks first. */
  private static final int ANSWER_MILLIS = 100;

  /** What the leader holds while the follower decides. */
  private record Offered(Session session, Place place, long secret) {}

  private final ShmDevice device;
  private final Linux linux;
  private final ServiceLoop loop;
  private final Connection connection;
  private final RendezvousName name;
  private final long ticket;
  private final long secret;

  private long deadlineNanos = System.nanoTime() + TIMEOUT_NANOS;
  private int meetingTries;
  private boolean lowEnd;
  private boolean leadsWithinProcess;
  private boolean throughFolder;
  private Doubts doubts = new Doubts(false);
  private @Nullable Hello peersHello;
  private boolean over;
  private @Nullable ControlListener listener;
  private @Nullable Session openedSession;
  private @Nullable Offered offered;

  Handshake(ShmDevice device, Connection connection) throws IOException {
    super(device.sessions());
    this.device = device;
    this.connection = connection;
    linux = sessions.linux();
    loop = sessions.services().loop();
    name = RendezvousName.of(connection.localAddress(), connection.remoteAddress());
    lowEnd = name.lowEnd();
    secret = linux.randomLong();
    ticket = sessions.awaitOffer(this);
  }

  Connection connection() {
    return connection;
  }

  void meet() {
    if (over) {
      return;
    }
    try {
      listener = linux.listen(name.text());
      if (listener != null) {
        leadsWithinProcess = true;
        loop.after(ANSWER_MILLIS, this::explainSilence);
        loop.watch(listener.fd(), this::onVisitor);
        return;
      }
      ControlSocket socket = linux.connect(name.text());
      if (socket != null) {
        greet(socket);
      } else if (++meetingTries < MEETING_TRIES) {
        // The name's holder has not begun to listen yet, or has only just given up.
        loop.after(MEETING_RETRY_MILLIS, this::meet);
      } else {
        throw new RefusedException(Refusal.FAILED);
      }
    } catch (IOException e) {
      onFailure(e);
    }
  }

  /** Meets a peer that already holds the name, but does not wait for one. */
  void visit() {
    try {
      ControlSocket socket = linux.connect(name.text());
      if (socket != null) {
        greet(socket);
      } else {
        end(Reason.TOO_MANY_HANDSHAKES);
      }
    } catch (IOException e) {
      onFailure(e);
    }
  }

  /** Whether the peer has come to the name too. */
  boolean hasFoundPeer() {
    onVisitor();
    return listener == null;
  }

  private void explainSilence() {
    if (listener != null) {
      connection.explain(Reason.PLAIN_PEER);
    }
  }

  private void onVisitor() {
    try {
      ControlSocket socket = listener == null ? null : listener.accept();
      if (socket != null) {
        closeListener();
        greet(socket);
      }
    } catch (IOException e) {
      onFailure(e);
    }
  }

  private void greet(ControlSocket socket) throws IOException {
    open(socket);
    doubts = new Doubts(isPeerInOtherPidNamespace());
    sendHello();
  }

  /** Goes on with a conversation that has found the other end by its fingerprint. */
  void join(Rendezvous search) {
    takeOverFrom(search);
    throughFolder = true;
    lowEnd = connection.isClient();
    leadsWithinProcess = connection.isClient();
    sendHello();
  }

  private void sendHello() {
    connection.explain(Reason.UPGRADING);
    deadlineNanos = System.nanoTime() + TIMEOUT_NANOS;
    send(
        new Hello(
            sessions.processId(), ticket, lowEnd, doubts.awaitsProof(), sessions.shape(), secret));
  }

  @Override
  protected void onTrustedMessage(ControlMessage message, int fd) throws IOException {
    if (message instanceof Refuse refuse) {
      end(refuse.refusal().atPeer);
    } else if (message instanceof Hello hello && peersHello == null && hello.lowEnd() != lowEnd) {
      onHello(hello);
      leadIfDue();
    } else if (message instanceof Proof && peersHello != null && doubts.awaitsProof()) {
      doubts.check(linux, connection, socket(), requireFd(fd));
      send(new Satisfied());
      leadIfDue();
    } else if (message instanceof Satisfied && doubts.awaitsSatisfaction()) {
      doubts.onSatisfied();
      leadIfDue();
    } else if (message instanceof OpenSession opened && isPeerKnown()) {
      openedSession = followSession(opened, fd);
    } else if (message instanceof UseSession && isPeerKnown()) {
      closeChannel();
    } else {
      throw new ProtocolException("unexpected " + message);
    }
  }

  private void onHello(Hello hello) throws IOException {
    peersHello = hello;
    if (hello.doubts()) {
      send(new Proof(), doubts.prove(linux, connection, socket()));
    }
  }

  private boolean isPeerKnown() {
    return peersHello != null && doubts.areSettled();
  }

  private void leadIfDue() throws IOException {
    Hello hello = Objects.requireNonNull(peersHello);
    int order = sessions.processId().compareTo(hello.process());
    if (doubts.areSettled() && (order < 0 || (order == 0 && leadsWithinProcess))) {
      lead(hello);
    }
  }

  private void lead(Hello hello) throws IOException {
    requireConnected();
    requireRoomForRing(hello.shape());
    Session session = leadSession(hello);
    Place place;
    try {
      place = session.slots().choose(hello.ticket());
    } catch (IOException e) {
      session.channel().send(new Refuse(hello.ticket(), Refusal.causedBy(e)));
      onFailure(e);
      return;
    }
    offered = new Offered(session, place, hello.secret());
    deadlineNanos = System.nanoTime() + OFFER_TIMEOUT_NANOS;
    sessions.awaitAnswer(hello.ticket(), this);
    session.channel().send(new Offer(hello.ticket(), place.slot(), sessions.shape()));
  }

  /** The offer may overtake the leader's messages on the rendezvous socket. */
  @Override
  public void onOffer(Session session, Offer offer, int fd) {
    Place place;
    try {
      if (doubts.awaitsProof()) {
        throw new RefusedException(Refusal.UNPROVEN);
      }
      requireConnected();
      requireRoomForRing(session.arena().peersShape());
      place = session.arena().placeOf(offer.slot(), offer.ticket());
      session.slots().join(place);
    } catch (IOException e) {
      Refusal refusal = Refusal.causedBy(e);
      session.refuse(offer, refusal);
      end(refusal.here);
      return;
    }
    session.channel().send(new Accept(offer.ticket(), offer.slot(), secret));
    attach(session, place);
  }

  @Override
  public void onAccept(Session session, Accept accept) {
    Offered held = offered;
    if (held != null && held.session == session && held.secret == accept.secret()) {
      sessions.stopAwaitingAnswer(held.place.generation());
      offered = null;
      attach(session, held.place);
    }
  }

  @Override
  public void onRefuse(Session session, Refuse refuse) {
    if (offered != null && offered.session == session) {
      end(refuse.refusal().atPeer);
    }
  }

  @Override
  public void onNoOffer(Refuse refuse) {
    end(refuse.refusal().atPeer);
  }

  private void attach(Session session, Place place) {
    cleanUp();
    // An offer in the arena comes with no proof of who holds the socket.
    if (!doubts.haveArisen()) {
      device.knownPeers(throughFolder).remember(connection, session);
    }
    ShmLink.attach(session, connection, place);
  }

  /** A link that could not grow would go back to the kernel at its first long write. */
  private void requireRoomForRing(LaneShape shape) throws RefusedException {
    MemoryBudget budget = sessions.services().budget();
    if (!budget.tryReserve(shape.ringBytes())) {
      throw new RefusedException(Refusal.MEMORY);
    }
    budget.release(shape.ringBytes());
  }

  /** Asked after hearing the peer, this proves that both ends had the addresses at one moment. */
  private void requireConnected() throws RefusedException {
    if (!connection.testDescriptor(linux::isConnected)) {
      throw new RefusedException(Refusal.FAILED);
    }
  }

  /** A conversation that has begun runs to its end, since its socket may become the session. */
  void withdraw() {
    if (listener != null) {
      cleanUp();
    }
  }

  void expireIfDue(long nowNanos) {
    if (nowNanos - deadlineNanos > 0) {
      end(listener != null ? Reason.PLAIN_PEER : Reason.HANDSHAKE_FAILED);
    }
  }

  void onSessionEnded(Session session, Refusal refusal) {
    if (openedSession == session || (offered != null && offered.session == session)) {
      end(refusal.here);
    }
  }

  @Override
  public void onEnd() {
    end(Reason.HANDSHAKE_FAILED);
  }

  @Override
  public void onFailure(IOException cause) {
    refuse(connection.counters(), ticket, cause);
    end(Refusal.causedBy(cause).here);
  }

  private void end(Reason reason) {
    if (!over) {
      cleanUp();
      connection.fallBack(reason);
    }
  }

  private void cleanUp() {
    over = true;
    closeListener();
    closeChannel();
    Offered held = offered;
    if (held != null) {
      offered = null;
      sessions.stopAwaitingAnswer(held.place.generation());
      ShmLink.abandon(held.session, held.place);
    }
    sessions.stopAwaitingOffer(ticket);
    device.forget(this);
  }

  private void closeListener() {
    if (listener != null) {
      loop.unwatch(listener.fd());
      listener.close();
      listener = null;
    }
  }
}
