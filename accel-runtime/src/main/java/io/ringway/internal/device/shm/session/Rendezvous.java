package io.ringway.internal.device.shm.session;

import io.ringway.internal.device.shm.arena.ArenaLayout;
import io.ringway.internal.device.shm.session.ControlMessage.ForeignHello;
import io.ringway.internal.device.shm.session.ControlMessage.Hello;
import io.ringway.internal.device.shm.session.ControlMessage.OpenSession;
import io.ringway.internal.device.shm.session.ControlMessage.Refuse;
import io.ringway.internal.os.ControlSocket;
import io.ringway.internal.stats.writer.SocketSlot;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A first conversation with another process, on the service thread: whether to trust it, whether it
 * speaks this version, and what becomes of the socket. A subclass says what the two then agree on.
 */
public abstract class Rendezvous implements ControlChannel.Listener {
  protected final Sessions sessions;

  /** Null before the meeting, and once the socket is closed or has become a session. */
  private @Nullable ControlChannel channel;

  private boolean paidFor;

  protected Rendezvous(Sessions sessions) {
    this.sessions = sessions;
  }

  /** A message from a trusted peer, other than the greeting of another version. */
  protected abstract void onTrustedMessage(ControlMessage message, int fd) throws IOException;

  /** Takes over the socket. If it refuses the peer's user, the socket stays open to say so. */
  protected final void open(ControlSocket socket) throws IOException {
    channel = new ControlChannel(sessions.linux(), sessions.services(), socket, this);
    if (!sessions.trusts(socket.peerUid())) {
      throw new RefusedException(Refusal.UNTRUSTED);
    }
  }

  /** Counts the socket against the budget, for a kind of meeting that has no cap of its own. */
  protected final void payForSocket() throws RefusedException {
    sessions.descriptors().take(1);
    paidFor = true;
  }

  private void forgetChannel() {
    channel = null;
    if (paidFor) {
      paidFor = false;
      sessions.descriptors().release(1);
    }
  }

  /** Goes on with another's conversation, which has checked the peer's user. */
  protected final void takeOverFrom(Rendezvous other) {
    channel = Objects.requireNonNull(other.channel);
    channel.handOver(this);
    other.forgetChannel();
  }

  protected final ControlSocket socket() {
    return Objects.requireNonNull(channel).socket();
  }

  /**
   * A container may share our network namespace and our uid, and yet have no right to our bytes.
   */
  protected final boolean isPeerInOtherPidNamespace() {
    return !sessions.linux().sharesPidNamespace(socket());
  }

  /** Takes over the descriptor. */
  protected final void send(ControlMessage message, int fd) {
    Objects.requireNonNull(channel).send(message, fd);
  }

  protected final void send(ControlMessage message) {
    Objects.requireNonNull(channel).send(message);
  }

  @Override
  public final void onMessage(ControlMessage message, int fd) throws IOException {
    if (channel == null) {
      return;
    }
    if (message instanceof ForeignHello) {
      throw new RefusedException(Refusal.VERSION);
    }
    onTrustedMessage(message, fd);
  }

  /** The socket becomes the session with this peer, or is closed for the one that exists. */
  protected final Session leadSession(Hello peer) throws IOException {
    Session session = sessions.leadSession(Objects.requireNonNull(channel), peer);
    forgetChannel();
    return session;
  }

  /** The socket becomes the session that the leader has opened. */
  protected final Session followSession(OpenSession opened, int memoryFd) throws IOException {
    ArenaLayout layout = new ArenaLayout(opened.shape(), sessions.shape());
    Session session =
        new Session(sessions, Objects.requireNonNull(channel), requireFd(memoryFd), layout, false);
    forgetChannel();
    try {
      session.start();
    } catch (IOException e) {
      onFailure(e); // The socket now reports to the session, so it would not tell this listener.
    }
    return session;
  }

  /** The kernel drops a passed descriptor for which this process has no room. */
  protected static int requireFd(int fd) throws RefusedException {
    if (fd == ControlChannel.NO_FD) {
      throw new RefusedException(Refusal.DESCRIPTORS);
    }
    return fd;
  }

  /** Keeps an error entry if the peer is to blame. */
  protected final void noteError(@Nullable SocketSlot about, IOException cause) {
    if (channel == null) {
      return;
    }
    Refusal refusal = Refusal.causedBy(cause);
    if (refusal == Refusal.UNTRUSTED || refusal == Refusal.VERSION || refusal == Refusal.UNPROVEN) {
      channel.noteError(about, refusal.here.key(), "refused");
    } else if (cause instanceof ProtocolException) {
      channel.noteError(about, "protocol_error", cause.getMessage());
    }
  }

  /** Notes the error, and tells the peer why this end gives up, if the socket is still here. */
  protected final void refuse(@Nullable SocketSlot about, long ticket, IOException cause) {
    noteError(about, cause);
    if (channel != null) {
      channel.send(new Refuse(ticket, Refusal.causedBy(cause)));
    }
  }

  protected final void closeChannel() {
    if (channel != null) {
      channel.close();
      forgetChannel();
    }
  }
}
