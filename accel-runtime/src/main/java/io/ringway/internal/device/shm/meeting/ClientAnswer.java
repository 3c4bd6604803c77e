package io.ringway.internal.device.shm.meeting;

import io.ringway.internal.device.shm.session.ControlMessage;
import io.ringway.internal.device.shm.session.ControlMessage.Ask;
import io.ringway.internal.device.shm.session.ControlMessage.Found;
import io.ringway.internal.device.shm.session.ControlMessage.Heard;
import io.ringway.internal.device.shm.session.ControlMessage.Hello;
import io.ringway.internal.device.shm.session.ControlMessage.Refuse;
import io.ringway.internal.device.shm.session.Refusal;
import io.ringway.internal.device.shm.session.RefusedException;
import io.ringway.internal.device.shm.session.Rendezvous;
import io.ringway.internal.os.ControlSocket;
import io.ringway.internal.spi.Connection;
import io.ringway.internal.spi.Fingerprint;
import io.ringway.internal.stats.Reason;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A client process's answer to one question of a {@link ClientSearch}, on the service thread. */
final class ClientAnswer extends Rendezvous {
  private static final long TIMEOUT_MILLIS = 5000;

  private final FolderDevice device;
  private final FolderListener listener;
  private boolean trusted;
  private @Nullable Connection found;
  private @Nullable Probe probe;

  ClientAnswer(FolderDevice device, FolderListener listener) {
    super(device.sessions);
    this.device = device;
    this.listener = listener;
  }

  void begin(ControlSocket socket) {
    try {
      openWhoeverItIs(socket);
      payForSocket();
      sessions.services().loop().after(TIMEOUT_MILLIS, this::onEnd);
    } catch (IOException e) {
      onFailure(e);
    }
  }

  /** A stranger is refused only once it speaks, since a sweep for dead sockets means nothing. */
  private void openWhoeverItIs(ControlSocket socket) throws IOException {
    try {
      open(socket);
      trusted = true;
    } catch (RefusedException stranger) {
      trusted = false;
    }
  }

  @Override
  protected void onTrustedMessage(ControlMessage message, int fd) throws IOException {
    Connection connection = found;
    if (!trusted) {
      throw new RefusedException(Refusal.UNTRUSTED);
    } else if (message instanceof Ask ask && connection == null) {
      answer(ask);
    } else if (message instanceof Hello && connection != null) {
      join(connection, message);
    } else if (message instanceof Refuse refuse) {
      if (connection != null && refuse.refusal() == Refusal.UNPROVEN) {
        giveUp(connection);
      } else if (refuse.refusal() == Refusal.UNTRUSTED) {
        listener.onRefused(Refusal.UNTRUSTED.atPeer);
      }
      onEnd();
    } else {
      throw new ProtocolException("unexpected " + message);
    }
  }

  private void answer(Ask ask) throws IOException {
    if (ask.fingerprint().earliest() != ask.fingerprint().latest()) {
      throw new ProtocolException("a server that does not know its SYN");
    }
    List<Connection> alike = device.open.beginningLike(ask.fingerprint(), true);
    if (alike.size() > 1) {
      alike.forEach(this::giveUp);
      throw new RefusedException(Refusal.UNPROVEN);
    }
    Fingerprint own = alike.isEmpty() ? null : alike.get(0).fingerprint();
    if (own == null || !own.pairsWith(ask.fingerprint())) {
      throw new RefusedException(Refusal.DECLINED);
    }
    Connection connection = alike.get(0);
    FolderDevice.WaitingClient client = device.waiting(connection);
    if (client == null) {
      throw new RefusedException(Refusal.NOT_YET);
    }
    if (client.claimant != null && !client.claimant.equals(ask.process())) {
      giveUp(connection);
      throw new RefusedException(Refusal.UNPROVEN);
    }
    client.claimant = ask.process();
    found = connection;
    if (ask.probes()) {
      probe =
          new Probe(
              sessions.services().loop(),
              own.client().getAddress(),
              nonce -> send(new Heard(nonce)));
    }
    send(new Found(own, connection.remoteAddress(), probe == null ? 0 : probe.port()));
  }

  private void join(Connection connection, ControlMessage hello) throws IOException {
    if (device.waiting(connection) == null) {
      throw new RefusedException(Refusal.FAILED);
    }
    stopListening();
    Handshake handshake = device.shm.join(connection, this);
    device.stopWaiting(connection);
    try {
      handshake.onMessage(hello, -1);
    } catch (IOException e) {
      handshake.onFailure(e);
    }
  }

  private void giveUp(Connection connection) {
    if (device.stopWaiting(connection)) {
      connection.passOn(Reason.UNPROVEN_PEER);
    }
  }

  private void stopListening() {
    if (probe != null) {
      probe.close();
    }
  }

  @Override
  public void onEnd() {
    stopListening();
    closeChannel();
  }

  @Override
  public void onFailure(IOException cause) {
    Refusal refusal = Refusal.causedBy(cause);
    if (refusal == Refusal.UNTRUSTED || refusal == Refusal.VERSION) {
      listener.onRefused(refusal.here);
    }
    refuse(null, 0, cause);
    onEnd();
  }
}
