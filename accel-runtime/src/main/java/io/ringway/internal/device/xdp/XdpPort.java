package io.ringway.internal.device.xdp;

import static io.ringway.internal.trace.Heading.TX;

import io.ringway.internal.config.Role;
import io.ringway.internal.config.Setting;
import io.ringway.internal.config.Settings;
import io.ringway.internal.device.xdp.Routes.XdpRoute;
import io.ringway.internal.device.xdp.rx.Inbox;
import io.ringway.internal.device.xdp.rx.Pump;
import io.ringway.internal.os.ErrnoException;
import io.ringway.internal.service.Services;
import io.ringway.internal.spi.DatagramBinding;
import io.ringway.internal.spi.DatagramEndpoint;
import io.ringway.internal.spi.DatagramPort;
import io.ringway.internal.stats.DataPath;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.trace.Flow;
import io.ringway.internal.trace.Payload;
import io.ringway.internal.trace.Tracer;
import io.ringway.internal.wire.Envelope;
import io.ringway.internal.wire.Ipv4;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** The XDP device's side of one socket. What it cannot carry it leaves to the kernel. */
final class XdpPort implements DatagramPort {
  private final DatagramEndpoint socket;
  private final Settings settings;
  private final Tracer tracer;
  private final boolean hasRules;
  private final Routes routes;
  private final List<XdpInterface> interfaces;
  private final PathLabel label;
  private @Nullable XdpSource source;
  private Runnable onClose = () -> {};

  /** Changes only between sends. */
  private volatile boolean held;

  private XdpPort(DatagramEndpoint socket, List<XdpInterface> interfaces, Services services) {
    this.socket = socket;
    settings = services.settings();
    tracer = services.tracer();
    hasRules = !settings.get(Setting.INCLUDE).isEmpty() || !settings.get(Setting.EXCLUDE).isEmpty();
    routes = new Routes(socket, interfaces);
    this.interfaces = interfaces;
    held = socket.isHeldOnKernel();
    label = new PathLabel(socket);
  }

  static XdpPort open(
      DatagramEndpoint socket,
      List<XdpInterface> interfaces,
      Pump pump,
      Set<XdpSource> sources,
      LongConsumer onStranded,
      Services services) {
    XdpPort port = new XdpPort(socket, interfaces, services);
    try {
      Inbox inbox = Inbox.open(socket, services);
      if (inbox == null) {
        socket.explain(Reason.MEMORY_LIMIT);
      } else {
        inbox.growFor(socket.binding());
        XdpSource source =
            new XdpSource(socket, port.label, inbox, interfaces, pump, port.settings, onStranded);
        port.source = source;
        sources.add(source);
        port.onClose = () -> sources.remove(source);
        socket.offer(source);
      }
    } catch (IOException e) {
      socket.explain(
          ErrnoException.isOutOfDescriptors(e) ? Reason.NO_DESCRIPTORS : Reason.MEMORY_LIMIT);
    }
    return port;
  }

  @Override
  public void onChanged(DatagramBinding before, DatagramBinding after) {
    if (source != null) {
      source.onChanged(before, after);
    }
  }

  @Override
  public void followHold() {
    socket.betweenSends(this::followHoldInSends);
    if (source != null) {
      source.followHold();
    }
  }

  private void followHoldInSends() {
    held = socket.isHeldOnKernel();
    if (held) { // The kernel must not overtake a frame that waits.
      interfaces.forEach(wire -> wire.sender.flush());
    }
  }

  @Override
  public boolean send(ByteBuffer datagram, InetSocketAddress target) {
    XdpRoute route = held ? null : routeTo(target);
    int start = datagram.position();
    if (route == null
        || datagram.remaining() > route.maxPayloadBytes()
        || !route.sender().send(route.envelope(), target.getPort(), datagram)) {
      return false;
    }
    label.onTraffic();
    if (Tracer.isOn()) {
      trace(route.envelope(), target, Payload.of(datagram, start, datagram.position() - start));
    }
    return true;
  }

  private void trace(Envelope envelope, InetSocketAddress target, Payload payload) {
    var local = new InetSocketAddress(Ipv4.toAddress(envelope.source()), envelope.sourcePort());
    tracer.datagram(TX, new Flow(socket.counters(), DataPath.XDP, local, target), payload);
  }

  private @Nullable XdpRoute routeTo(InetSocketAddress target) {
    if (!(target.getAddress() instanceof Inet4Address host)
        || target.getPort() == 0
        || (hasRules && !settings.allows(Role.CLIENT, socket.binding().local(), target))) {
      return null;
    }
    try {
      return routes.to(host);
    } catch (IOException closedOrOutOfDescriptors) {
      return null;
    }
  }

  /** The socket has stopped the source, which gave back the inbox's memory. */
  @Override
  public void close() {
    onClose.run();
  }
}
