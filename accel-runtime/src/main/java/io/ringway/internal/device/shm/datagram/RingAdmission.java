package io.ringway.internal.device.shm.datagram;

import io.ringway.internal.device.shm.arena.LaneShape;
import io.ringway.internal.device.shm.session.ControlMessage;
import io.ringway.internal.device.shm.session.ControlMessage.Hello;
import io.ringway.internal.device.shm.session.ControlMessage.Offer;
import io.ringway.internal.device.shm.session.ControlMessage.Refuse;
import io.ringway.internal.device.shm.session.ControlMessage.SendFrom;
import io.ringway.internal.device.shm.session.Refusal;
import io.ringway.internal.device.shm.session.RefusedException;
import io.ringway.internal.device.shm.session.Rendezvous;
import io.ringway.internal.device.shm.session.Session;
import io.ringway.internal.os.ControlSocket;
import io.ringway.internal.os.Linux;
import io.ringway.internal.os.Mapping;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import org.jspecify.annotations.Nullable;

/** The receiver's answer to one {@link RingRequest}, on the service thread. */
final class RingAdmission extends Rendezvous {
  private final ShmDatagramPort port;
  private @Nullable Hello hello;

  RingAdmission(ShmDatagramPort port) {
    super(port.device().sessions());
    this.port = port;
  }

  void begin(ControlSocket socket) throws IOException {
    try {
      open(socket);
      if (isPeerInOtherPidNamespace()) {
        throw new RefusedException(Refusal.UNPROVEN);
      }
      payForSocket();
      port.device().loop().after(RingRequest.TIMEOUT_MILLIS, this::onEnd);
    } catch (RefusedException e) {
      onFailure(e);
    }
  }

  @Override
  protected void onTrustedMessage(ControlMessage message, int fd) throws IOException {
    if (message instanceof Hello first && hello == null) {
      hello = first;
    } else if (message instanceof SendFrom from && hello != null) {
      admit(hello, from.address());
    } else if (message instanceof Refuse refuse && refuse.refusal() == Refusal.SWITCHED_OFF) {
      port.onPeerHeld();
      onEnd();
    } else {
      throw new ProtocolException("unexpected " + message);
    }
  }

  private void admit(Hello request, InetSocketAddress claimed) throws IOException {
    if (port.socket().isHeldOnKernel()) {
      throw new RefusedException(Refusal.SWITCHED_OFF);
    }
    int generation = port.generation();
    InetSocketAddress sender = port.admit(claimed);
    if (sender == null) {
      throw new RefusedException(Refusal.DECLINED);
    }
    DatagramLane lane = DatagramLane.of(sessions.services().settings(), port.socket().binding());
    Linux linux = sessions.linux();
    int fd = linux.createSealedMemory("ringway-datagrams", lane.bytes());
    Mapping mapping = null;
    try {
      mapping = linux.map(fd, lane.bytes());
      Session session = leadSession(request);
      int slot = session.slots().take();
      InboundRing ring = new InboundRing(port, generation, sender, session, slot, lane, mapping);
      session.slots().occupy(slot, ring);
      port.offer(ring);
      LaneShape shape = new LaneShape(lane.geometry(), sessions.shape().backlogBytes());
      session.channel().send(new Offer(request.ticket(), slot, shape), fd);
    } catch (IOException e) {
      if (mapping != null) {
        mapping.unmap();
      }
      linux.close(fd);
      onFailure(e);
    }
  }

  @Override
  public void onEnd() {
    closeChannel();
  }

  @Override
  public void onFailure(IOException cause) {
    Refusal refusal = Refusal.causedBy(cause);
    if (refusal != Refusal.DECLINED && refusal != Refusal.SWITCHED_OFF) {
      port.socket().explain(refusal.here);
    }
    refuse(port.socket().counters(), 0, cause);
    onEnd();
  }
}
