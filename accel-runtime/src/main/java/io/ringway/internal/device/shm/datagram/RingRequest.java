package io.ringway.internal.device.shm.datagram;

import io.ringway.internal.config.Role;
import io.ringway.internal.device.shm.session.ControlMessage;
import io.ringway.internal.device.shm.session.ControlMessage.Hello;
import io.ringway.internal.device.shm.session.ControlMessage.Offer;
import io.ringway.internal.device.shm.session.ControlMessage.OpenSession;
import io.ringway.internal.device.shm.session.ControlMessage.Refuse;
import io.ringway.internal.device.shm.session.ControlMessage.SendFrom;
import io.ringway.internal.device.shm.session.ControlMessage.UseSession;
import io.ringway.internal.device.shm.session.Refusal;
import io.ringway.internal.device.shm.session.RefusedException;
import io.ringway.internal.device.shm.session.Rendezvous;
import io.ringway.internal.device.shm.session.RendezvousName;
import io.ringway.internal.device.shm.session.Session;
import io.ringway.internal.device.shm.session.Sessions;
import io.ringway.internal.os.ControlSocket;
import io.ringway.internal.os.Mapping;
import io.ringway.internal.ring.Ordered;
import io.ringway.internal.service.MemoryBudget;
import io.ringway.internal.stats.Reason;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.StandardSocketOptions;
import java.nio.channels.DatagramChannel;
import org.jspecify.annotations.Nullable;

/**
 * A sender's request for a ring, on the service thread. The receiver always leads.
 *
 * <pre>
 * sender    connect to the target's name; check the peer's uid; Hello, SendFrom; or Refuse
 * receiver  Refuse; or OpenSession or UseSession, and then, on the session, Offer
 * sender    open its state word in the ring
 * </pre>
 */
final class RingRequest extends Rendezvous implements Sessions.Follower {
  static final long TIMEOUT_MILLIS = 5000;

  private final DatagramRoute route;
  private final ShmDatagramDevice device;
  private long ticket;
  private boolean over;

  RingRequest(DatagramRoute route) {
    super(route.port().device().sessions());
    this.route = route;
    device = route.port().device();
  }

  void begin() {
    InetSocketAddress local = route.port().socket().binding().local();
    Reason obstacle = obstacle(local);
    if (obstacle != null) {
      end(obstacle);
      return;
    }
    try {
      sessions.start();
    } catch (IOException e) {
      end(device.explainLoadFailure(e));
      return;
    }
    try {
      ControlSocket socket = connect();
      if (socket == null) {
        end(Reason.PLAIN_PEER);
      } else {
        greet(socket, local);
      }
    } catch (IOException e) {
      onFailure(e);
    }
  }

  private @Nullable Reason obstacle(InetSocketAddress local) {
    InetAddress to = route.target().getAddress();
    InetAddress from = local.getAddress();
    Reason barred = route.port().barredBy();
    if (barred != null) {
      return barred;
    }
    if (to.isMulticastAddress()) {
      return Reason.MULTICAST;
    }
    if (!sessions.services().settings().allows(Role.CLIENT, local, route.target())) {
      return Reason.EXCLUDED_BY_RULE;
    }
    boolean dualStack = from instanceof Inet6Address && from.isAnyLocalAddress();
    // Where these go depends on more than the address.
    if (to.isAnyLocalAddress()
        || (to instanceof Inet6Address && to.isLinkLocalAddress())
        || (!dualStack && from.getClass() != to.getClass())) {
      return Reason.AMBIGUOUS_TARGET;
    }
    if (to instanceof Inet4Address
        && route.port().socket().binding().broadcast()
        && isBroadcast()) {
      return Reason.BROADCAST;
    }
    return Sessions.isLocal(to) ? null : Reason.REMOTE_PEER;
  }

  /** Only the kernel knows. It lets no socket without SO_BROADCAST connect to such an address. */
  private boolean isBroadcast() {
    return !canConnect(false) && canConnect(true);
  }

  private boolean canConnect(boolean broadcast) {
    try (DatagramChannel probe = route.port().socket().kernelProvider().openDatagramChannel()) {
      probe.setOption(StandardSocketOptions.SO_BROADCAST, broadcast).connect(route.target());
      return true;
    } catch (IOException | SecurityException refused) {
      return false;
    }
  }

  private @Nullable ControlSocket connect() throws IOException {
    for (String name : RendezvousName.reaching(route.target())) {
      ControlSocket socket = sessions.linux().connect(name);
      if (socket != null) {
        return socket;
      }
    }
    return null;
  }

  private void greet(ControlSocket socket, InetSocketAddress local) throws IOException {
    boolean held = route.port().socket().isHeldOnKernel();
    if (!held && !route.isPeerHeld()) {
      route.port().socket().explain(Reason.UPGRADING);
    }
    open(socket);
    if (isPeerInOtherPidNamespace()) {
      throw new RefusedException(Refusal.UNPROVEN);
    }
    if (held) {
      send(new Refuse(0, Refusal.SWITCHED_OFF)); // So that the receiver can give the true reason.
      throw new RefusedException(Refusal.SWITCHED_OFF);
    }
    payForSocket();
    InetSocketAddress source = sourceAddress(local);
    ticket = sessions.awaitOffer(this);
    send(new Hello(sessions.processId(), ticket, false, false, sessions.shape(), 0));
    send(new SendFrom(source));
    device.loop().after(TIMEOUT_MILLIS, () -> end(Reason.HANDSHAKE_FAILED));
  }

  /** Asks the kernel's routing, by connecting a socket that sends nothing. */
  private InetSocketAddress sourceAddress(InetSocketAddress local) throws IOException {
    try (DatagramChannel probe = route.port().socket().kernelProvider().openDatagramChannel()) {
      probe.bind(new InetSocketAddress(local.getAddress(), 0)).connect(route.target());
      InetAddress chosen = ((InetSocketAddress) probe.getLocalAddress()).getAddress();
      return new InetSocketAddress(chosen, local.getPort());
    }
  }

  @Override
  protected void onTrustedMessage(ControlMessage message, int fd) throws IOException {
    if (message instanceof Refuse refuse) {
      end(refuse.refusal().atPeer);
    } else if (message instanceof OpenSession opened) {
      followSession(opened, fd);
    } else if (message instanceof UseSession) {
      closeChannel();
    } else {
      throw new ProtocolException("unexpected " + message);
    }
  }

  /** The offer may overtake the receiver's messages on the rendezvous socket. */
  @Override
  public void onOffer(Session session, Offer offer, int fd) {
    DatagramLane lane = new DatagramLane(offer.shape().geometry());
    MemoryBudget budget = sessions.services().budget();
    if (!budget.tryReserve(lane.bytes())) {
      end(Reason.MEMORY_LIMIT);
      return;
    }
    Mapping mapping = null;
    try {
      mapping = sessions.linux().map(requireFd(fd), lane.bytes());
      if (!Ordered.compareAndSetInt(
          mapping.buffer(), DatagramLane.SENDER_STATE, DatagramLane.WAITING, DatagramLane.OPEN)) {
        throw new RefusedException(Refusal.FAILED);
      }
      int slot = session.slots().take();
      OutboundRing ring = new OutboundRing(route, session, slot, offer.slot(), lane, mapping);
      session.slots().occupy(slot, ring);
      cleanUp();
      route.attach(ring);
    } catch (IOException e) {
      if (mapping != null) {
        Ordered.putIntRelease(mapping.buffer(), DatagramLane.SENDER_STATE, DatagramLane.ENDED);
        mapping.unmap();
      }
      budget.release(lane.bytes());
      onFailure(e);
    }
  }

  @Override
  public void onEnd() {
    end(Reason.HANDSHAKE_FAILED);
  }

  @Override
  public void onFailure(IOException cause) {
    Refusal refusal = Refusal.causedBy(cause);
    if (refusal == Refusal.UNTRUSTED) {
      noteError(route.port().socket().counters(), cause);
    }
    end(refusal.here);
  }

  private void end(Reason reason) {
    if (!over) {
      cleanUp();
      route.fallBack(reason);
    }
  }

  private void cleanUp() {
    over = true;
    sessions.stopAwaitingOffer(ticket);
    closeChannel();
  }
}
