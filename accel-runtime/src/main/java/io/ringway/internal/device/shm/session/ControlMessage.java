package io.ringway.internal.device.shm.session;

import io.ringway.internal.device.shm.arena.LaneShape;
import io.ringway.internal.spi.Fingerprint;
import java.net.InetSocketAddress;
import java.util.UUID;

/** What two processes say on a control socket. {@link ControlCodec} gives the bytes. */
public sealed interface ControlMessage {
  /**
   * Opens a handshake, from both ends.
   *
   * @param ticket names the sender's handshake in later messages
   * @param lowEnd whether the sender's address comes first in the rendezvous name
   * @param doubts whether the sender wants a {@link Proof}
   * @param secret what the sender's {@link Accept} will carry. The leader passes the ticket on to a
   *     session, but never this.
   */
  record Hello(
      UUID process, long ticket, boolean lowEnd, boolean doubts, LaneShape shape, long secret)
      implements ControlMessage {}

  /** The greeting of another protocol version, of which only the number can be read. */
  record ForeignHello(int version) implements ControlMessage {}

  /** From the leader, with the arena's memfd: this socket becomes the session. */
  record OpenSession(LaneShape shape) implements ControlMessage {}

  /** From the leader: this socket is done, and the offer comes over the existing session. */
  record UseSession() implements ControlMessage {}

  /**
   * From the leader. The ticket is the follower's, here and in replies, and becomes a link's
   * generation. A datagram ring comes with a memfd of its own.
   */
  record Offer(long ticket, int slot, LaneShape shape) implements ControlMessage {}

  record Accept(long ticket, int slot, long secret) implements ControlMessage {}

  /** With a descriptor which shows that the sender holds its end of the connection. */
  record Proof() implements ControlMessage {}

  /** The answer to a good proof. */
  record Satisfied() implements ControlMessage {}

  /**
   * From a server, at a socket in the rendezvous folder: asks who holds this connection's client.
   */
  record Ask(UUID process, Fingerprint fingerprint, boolean probes) implements ControlMessage {}

  /**
   * The answer of that holder. The server's greeting follows, if nobody else has given it too.
   *
   * @param probePort where the client listens for a probe, if the server has said that it probes
   */
  record Found(Fingerprint fingerprint, InetSocketAddress dialled, int probePort)
      implements ControlMessage {}

  /** From that client: what the probe held. */
  record Heard(long nonce) implements ControlMessage {}

  record Refuse(long ticket, Refusal refusal) implements ControlMessage {}

  /** With a doorbell's eventfd. The trace shows these names, so they stay: a token is its id. */
  record AddBell(int token) implements ControlMessage {}

  record RemoveBell(int token) implements ControlMessage {}

  /** After a greeting at a datagram socket's name: asks for a ring for this source address. */
  record SendFrom(InetSocketAddress address) implements ControlMessage {}
}
