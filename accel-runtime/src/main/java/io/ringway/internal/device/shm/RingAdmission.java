package io.ringway.internal.device.shm;

import io.ringway.internal.device.shm.ControlMessage.ForeignHello;
import io.ringway.internal.device.shm.ControlMessage.Hello;
import io.ringway.internal.device.shm.ControlMessage.Offer;
import io.ringway.internal.device.shm.ControlMessage.Refuse;
import io.ringway.internal.device.shm.ControlMessage.SendFrom;
import io.ringway.internal.os.ControlSocket;
import io.ringway.internal.os.Linux;
import io.ringway.internal.os.Mapping;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The receiver's answer to one {@link RingRequest}, on the service thread. */
final class RingAdmission implements ControlChannel.Listener {
  private final ShmDatagramPort port;
  private final ShmDevice shm;
  private @Nullable ControlChannel channel;
  private @Nullable Hello hello;

  RingAdmission(ShmDatagramPort port) {
    this.port = port;
    shm = port.device().shm();
  }

  void begin(ControlSocket socket) throws IOException {
    channel = new ControlChannel(shm.linux(), shm.services(), socket, this);
    if (shm.trusts(socket.peerUid())) {
      port.device().loop().after(RingRequest.TIMEOUT_MILLIS, this::onEnd);
    } else {
      onFailure(new RefusedException(Refusal.UNTRUSTED));
    }
  }

  @Override
  public void onMessage(ControlMessage message, int fd) throws IOException {
    if (message instanceof ForeignHello) {
      throw new RefusedException(Refusal.VERSION);
    } else if (message instanceof Hello first && hello == null) {
      hello = first;
    } else if (message instanceof SendFrom from && hello != null) {
      admit(hello, from.address());
    } else {
      throw new ProtocolException("unexpected " + message);
    }
  }

  private void admit(Hello request, InetSocketAddress claimed) throws IOException {
    int generation = port.generation();
    InetSocketAddress sender = port.admit(claimed);
    if (sender == null) {
      throw new RefusedException(Refusal.DECLINED);
    }
    DatagramLane lane = DatagramLane.of(shm.services().settings(), port.socket().binding());
    Linux linux = shm.linux();
    int fd = linux.createSealedMemory("ringway-datagrams", lane.bytes());
    Mapping mapping = null;
    try {
      mapping = linux.map(fd, lane.bytes());
      Session session = shm.leadSession(Objects.requireNonNull(channel), request.process());
      channel = null;
      int slot = session.takeSlot();
      InboundRing ring = new InboundRing(port, generation, sender, session, slot, lane, mapping);
      session.occupy(slot, ring);
      port.offer(ring);
      LaneShape shape = new LaneShape(lane.geometry(), shm.shape().backlogBytes());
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
    if (channel != null) {
      channel.close();
      channel = null;
    }
  }

  @Override
  public void onFailure(IOException cause) {
    Refusal refusal = Refusal.causedBy(cause);
    if (refusal != Refusal.DECLINED) {
      port.socket().explain(refusal.here);
    }
    if (channel != null) {
      if (refusal == Refusal.UNTRUSTED || refusal == Refusal.VERSION) {
        channel.noteError(port.socket().counters(), refusal.here.key(), "refused");
      } else if (cause instanceof ProtocolException) {
        channel.noteError(port.socket().counters(), "protocol_error", cause.getMessage());
      }
      channel.send(new Refuse(0, refusal));
    }
    onEnd();
  }
}
