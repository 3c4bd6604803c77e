package io.ringway.internal.device.shm.datagram;

import io.ringway.internal.config.Role;
import io.ringway.internal.config.Settings;
import io.ringway.internal.spi.DatagramBinding;
import io.ringway.internal.spi.DatagramEndpoint;
import io.ringway.internal.spi.DatagramPort;
import io.ringway.internal.stats.DataPath;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.trace.Flow;
import io.ringway.internal.trace.Heading;
import io.ringway.internal.trace.Payload;
import io.ringway.internal.wire.Ipv4;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** One datagram socket's rings, in both directions, and what its changes do to them. */
final class ShmDatagramPort implements DatagramPort {
  private static final int USUAL_MAX_ROUTES = 1024;

  private final ShmDatagramDevice device;
  private final DatagramEndpoint socket;
  private final Set<InboundRing> inbound = ConcurrentHashMap.newKeySet();
  private final Set<OutboundRing> outbound = ConcurrentHashMap.newKeySet();

  /** Grows with each revocation, so that a ring admitted just before it is never opened. */
  private final AtomicInteger generation = new AtomicInteger();

  private volatile @Nullable Reason barredBy;
  private volatile boolean listenerInvolved;
  private volatile boolean closed;

  // The sending thread's alone.
  private final Map<InetSocketAddress, DatagramRoute> routes = new HashMap<>();
  private @Nullable DatagramRoute lastRoute;
  private int maxRoutes = USUAL_MAX_ROUTES;

  // The service thread's alone.
  private @Nullable DatagramListener listener;

  ShmDatagramPort(ShmDatagramDevice device, DatagramEndpoint socket) {
    this.device = device;
    this.socket = socket;
    Reason barred = barOf(socket.binding());
    barredBy = barred;
    if (barred != null) {
      socket.explain(barred);
    }
  }

  /** The kernel may give such a socket's datagrams to others too, or instead. */
  private static @Nullable Reason barOf(DatagramBinding binding) {
    if (!binding.memberships().isEmpty() || binding.local().getAddress().isMulticastAddress()) {
      return Reason.MULTICAST;
    }
    return binding.reuse() ? Reason.SHARED_PORT : null;
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // The cheap test first.
  public boolean send(ByteBuffer datagram, InetSocketAddress target) {
    if (barredBy != null) {
      DatagramRoute leaving = outbound.isEmpty() ? null : routes.get(target);
      return leaving != null && leaving.sendUntilSafeToLeave(datagram);
    }
    DatagramRoute route = lastRoute;
    if (route == null || (route.target() != target && !route.target().equals(target))) {
      route = routeTo(target);
      lastRoute = route;
    }
    return route.send(datagram);
  }

  private DatagramRoute routeTo(InetSocketAddress target) {
    DatagramRoute route = routes.get(target);
    if (route == null) {
      if (routes.size() >= maxRoutes) {
        routes.values().removeIf(DatagramRoute::isDispensable);
        maxRoutes = Math.max(USUAL_MAX_ROUTES, 2 * routes.size());
      }
      route = new DatagramRoute(this, target);
      routes.put(target, route);
    }
    return route;
  }

  /** Senders go on asking for rings, and get them once the hold is over. */
  @Override
  public void followHold() {
    if (socket.isHeldOnKernel()) {
      generation.incrementAndGet();
      inbound.forEach(InboundRing::askSenderToLeave);
      outbound.forEach(OutboundRing::leave);
    }
  }

  /** A peer has said that it is held on the kernel, which shows unless another peer has a ring. */
  void onPeerHeld() {
    if (outbound.isEmpty() && inbound.stream().noneMatch(InboundRing::isHeldBySender)) {
      socket.leavePath(DataPath.SHM, Reason.PEER_ACCELERATION_OFF);
    }
  }

  @Override
  public void onKernelSenders() {
    if (barredBy == null) {
      listenerInvolved = true;
      device.loop().execute(() -> listener().considerSenders());
    }
  }

  /** Takes the name now, so that the first datagram can already find a ring. */
  void listenEagerly() {
    listenerInvolved = true;
    CountDownLatch done = new CountDownLatch(1);
    updateListener();
    device.loop().execute(done::countDown);
    ShmDatagramDevice.awaitEagerly(done);
  }

  @Override
  public void onChanged(DatagramBinding before, DatagramBinding after) {
    Settings settings = device.sessions().services().settings();
    if (after.receiveBufferBytes() > before.receiveBufferBytes()
        && !DatagramLane.of(settings, after).equals(DatagramLane.of(settings, before))) {
      // The kernel has the new room now, and each sender comes back for a deeper ring.
      generation.incrementAndGet();
      inbound.forEach(InboundRing::askSenderToLeave);
    }
    Reason barred = barOf(after);
    boolean peerChanged = !Objects.equals(before.remote(), after.remote());
    if (barred == barredBy && !peerChanged) {
      return;
    }
    boolean wasBarred = barredBy != null;
    barredBy = barred;
    generation.incrementAndGet();
    if (peerChanged && after.remote() != null) {
      inbound.forEach(InboundRing::revoke);
      inbound.forEach(socket::withdraw); // The JDK's connect discards what has arrived.
    } else {
      inbound.forEach(InboundRing::askSenderToLeave);
    }
    if (barred != null) {
      outbound.forEach(OutboundRing::review);
      socket.leavePath(DataPath.SHM, barred);
    } else if (outbound.isEmpty()) {
      socket.leavePath(DataPath.SHM, Reason.SHORT_CONNECTION);
    } else if (wasBarred) {
      socket.enterPath(DataPath.SHM); // These rings were never empty, and now stay.
    }
    updateListener();
  }

  @Override
  public void close() {
    closed = true;
    outbound.forEach(OutboundRing::retire);
    updateListener();
  }

  private void updateListener() {
    if (listenerInvolved) {
      device.loop().execute(() -> listener().update());
    }
  }

  private DatagramListener listener() {
    if (listener == null) {
      listener = new DatagramListener(this);
    }
    return listener;
  }

  /**
   * The address object for a sender that may have a ring, or null. A datagram of its own must have
   * come through the kernel, which proves that no firewall or NAT stands between the two.
   */
  @Nullable InetSocketAddress admit(InetSocketAddress sender) {
    InetSocketAddress peer = socket.binding().remote();
    if (closed
        || device.isExiting()
        || barredBy != null
        || (peer != null && !peer.equals(sender))) {
      return null;
    }
    if (!rulesAllow(sender)) {
      socket.explain(Reason.EXCLUDED_BY_RULE);
      return null;
    }
    List<InetSocketAddress> heard = socket.recentSenders();
    int index = heard.indexOf(sender);
    return index >= 0 ? heard.get(index) : device.isEager() ? sender : null;
  }

  void trace(Heading heading, InetSocketAddress peer, Payload payload) {
    InetSocketAddress local = socket.binding().local();
    if (local.getAddress().isAnyLocalAddress()) {
      // Within a host Linux sends from the address that it sends to, or from 127.0.0.1.
      InetAddress host = peer.getAddress();
      boolean loopback = host instanceof Inet4Address && host.isLoopbackAddress();
      local = new InetSocketAddress(loopback ? Ipv4.toAddress(0x7F00_0001) : host, local.getPort());
    }
    Flow flow = new Flow(socket.counters(), DataPath.SHM, local, peer);
    device.sessions().services().tracer().datagram(heading, flow, payload);
  }

  boolean rulesAllow(InetSocketAddress sender) {
    return device
        .sessions()
        .services()
        .settings()
        .allows(Role.SERVER, socket.binding().local(), sender);
  }

  void offer(InboundRing ring) {
    inbound.add(ring);
    device.inboundRings().add(ring);
    if (device.isExiting()) {
      ring.revoke(); // Admitted just ahead of the exit, which may have missed it.
    }
    socket.offer(ring);
  }

  void forget(InboundRing ring) {
    inbound.remove(ring);
    device.inboundRings().remove(ring);
  }

  void remember(OutboundRing ring) {
    outbound.add(ring);
    device.outboundRings().add(ring);
    if (closed) {
      ring.retire();
    } else if (socket.isHeldOnKernel()) {
      ring.leave();
    } else if (barredBy != null) {
      ring.review();
    }
  }

  void forget(OutboundRing ring) {
    outbound.remove(ring);
    device.outboundRings().remove(ring);
  }

  ShmDatagramDevice device() {
    return device;
  }

  DatagramEndpoint socket() {
    return socket;
  }

  int generation() {
    return generation.get();
  }

  @Nullable Reason barredBy() {
    return barredBy;
  }

  boolean isClosed() {
    return closed;
  }
}
