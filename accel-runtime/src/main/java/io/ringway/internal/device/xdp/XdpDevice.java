package io.ringway.internal.device.xdp;

import io.ringway.internal.config.Setting;
import io.ringway.internal.device.xdp.bpf.FlowKey;
import io.ringway.internal.device.xdp.rx.Pump;
import io.ringway.internal.device.xdp.rx.RxQueue;
import io.ringway.internal.jdk.AfterShutdownHooks;
import io.ringway.internal.os.ErrnoException;
import io.ringway.internal.os.Linux;
import io.ringway.internal.os.XdpSocket;
import io.ringway.internal.service.ServiceLoop;
import io.ringway.internal.service.Services;
import io.ringway.internal.spi.DatagramBinding;
import io.ringway.internal.spi.DatagramDevice;
import io.ringway.internal.spi.DatagramEndpoint;
import io.ringway.internal.spi.DatagramPort;
import io.ringway.internal.stats.Reason;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Serves the interfaces in {@code ringway.xdp.interfaces}. The first bind attaches to them, and
 * waits for that: attaching resets some NICs, which is better done before the traffic than in it,
 * and a socket that joined a redirected group later would miss datagrams meanwhile.
 */
public final class XdpDevice implements DatagramDevice {
  private final Services services;
  private final List<XdpInterface> interfaces = new ArrayList<>();
  private final Set<XdpSource> sources = ConcurrentHashMap.newKeySet();

  private final AtomicLong unreadAtExit = new AtomicLong();

  private boolean attempted;
  private Reason refusal = Reason.NONE;
  private volatile @Nullable Pump pump;

  /** Stays set until every socket has followed a change, so that a failure is tried again. */
  private boolean steeringIsStale;

  public XdpDevice(Services services) {
    this.services = services;
  }

  @Override
  public void prepareFor(InetAddress local) {
    if (isOn() && mayUseWire(local)) {
      attachOnce();
    }
  }

  @Override
  public @Nullable DatagramPort open(DatagramEndpoint socket) {
    DatagramBinding binding = socket.binding();
    // A connected socket may get its wildcard address back.
    if (!isOn() || (binding.remote() == null && !mayUseWire(binding.local().getAddress()))) {
      return null;
    }
    Reason refused = attachOnce();
    if (refused != Reason.NONE) {
      socket.explain(refused);
    }
    Pump running = pump;
    return running == null
        ? null
        : XdpPort.open(socket, interfaces, running, sources, this::onStranded, services);
  }

  @Override
  public long settleAtExit() {
    Pump running = pump;
    if (running != null) {
      interfaces.forEach(wire -> wire.sender.flushAtExit());
      running.drain();
      interfaces.forEach(XdpInterface::settleDrops);
    }
    return sources.stream().mapToLong(XdpSource::settleAtExit).sum() + unreadAtExit.getAndSet(0);
  }

  @Override
  public void refreshDrops() {
    if (pump != null) {
      interfaces.forEach(XdpInterface::settleDrops);
    }
  }

  /** A shutdown hook that closes a socket on a live feed is as healthy as one that does not. */
  private void onStranded(long datagrams) {
    if (AfterShutdownHooks.hasExitBegun()) {
      unreadAtExit.addAndGet(datagrams);
    }
  }

  private boolean isOn() {
    return !services.settings().get(Setting.XDP_INTERFACES).isEmpty();
  }

  private static boolean mayUseWire(InetAddress local) {
    return local.isAnyLocalAddress()
        || (local instanceof Inet4Address && !local.isLoopbackAddress());
  }

  /** Each is a task of its own, so that one's failure does not hold up the others. */
  private void startUpkeep() {
    ServiceLoop loop = services.loop();
    for (XdpInterface wire : interfaces) {
      loop.everySecond(wire::settleDrops);
      loop.everySecond(wire.sender::retryIfDue);
      loop.everySecond(() -> steeringIsStale |= wire.addresses.takeChange());
      loop.everySecond(() -> followVlanTags(wire));
    }
    loop.everySecond(this::steerIfStale);
    loop.everySecond(
        () -> sources.forEach(XdpSource::followHold)); // Resuming may have had to wait.
  }

  private void followVlanTags(XdpInterface wire) {
    try {
      Preflight.vlanTags(wire.nic, services.settings());
      setReceiving(wire, true);
    } catch (XdpRefusal | IOException e) {
      if (wire.receiving) {
        setReceiving(wire, false);
        warn(wire.nic.name() + " now receives through the kernel", Reason.XDP_VLAN, e);
      }
    }
  }

  private void setReceiving(XdpInterface wire, boolean receiving) {
    steeringIsStale |= wire.receiving != receiving;
    wire.receiving = receiving;
  }

  private void steerIfStale() {
    if (steeringIsStale) {
      sources.forEach(XdpSource::onInterfaceChanged);
      steeringIsStale = false;
    }
  }

  /** Returns why an interface was refused, if one was. */
  private synchronized Reason attachOnce() {
    if (!attempted) {
      attempted = true;
      services.settings().get(Setting.XDP_INTERFACES).forEach(this::attach);
      if (!interfaces.isEmpty()) {
        List<RxQueue> queues = interfaces.stream().flatMap(wire -> wire.queues.stream()).toList();
        pump = Pump.start(queues, services.loop());
        services.loop().execute(this::startUpkeep);
      }
    }
    return refusal;
  }

  private void attach(String name) {
    try {
      loadWhatSocketsNeed();
      Attachment attachment = Attachment.open(name, services.settings());
      interfaces.add(new XdpInterface(attachment, services));
      if (services.settings().get(Setting.XDP_ZEROCOPY)
          && !attachment.sockets.stream().allMatch(XdpSocket::isZeroCopy)) {
        services.log().warn(name + " uses copy mode: its driver refused zero-copy.");
      }
    } catch (XdpRefusal e) {
      refuse(name, e.reason, e);
    } catch (IOException e) {
      boolean starved = ErrnoException.isOutOfDescriptors(e);
      refuse(name, starved ? Reason.NO_DESCRIPTORS : Reason.NATIVE_UNAVAILABLE, e);
    }
  }

  /** Each takes tens of milliseconds the first time, which a bound socket on a live feed lacks. */
  private void loadWhatSocketsNeed() throws IOException {
    Linux.load();
    services.budget().prepare();
    int unused = new FlowKey(0, 0, 0, 0).hashCode();
  }

  private void refuse(String name, Reason reason, Exception cause) {
    refusal = reason;
    warn(name + " stays on the kernel", reason, cause);
  }

  private void warn(String outcome, Reason reason, Exception cause) {
    services.log().warn(outcome + ": " + cause.getMessage() + ". " + reason.advice());
  }
}
