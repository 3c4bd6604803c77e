package io.ringway.internal.device.xdp;

import io.ringway.internal.device.xdp.bpf.FlowKey;
import io.ringway.internal.device.xdp.rx.Inbox;
import io.ringway.internal.os.Network;
import io.ringway.internal.spi.DatagramBinding;
import io.ringway.internal.spi.DatagramBinding.Membership;
import io.ringway.internal.wire.Ipv4;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The flows that one socket has on one interface. One thread at a time may use it. */
final class Steering {
  private final XdpInterface wire;
  private final Inbox inbox;
  private final Set<FlowKey> held = new HashSet<>();
  private boolean paused;

  Steering(XdpInterface wire, Inbox inbox) {
    this.wire = wire;
    this.inbox = inbox;
  }

  boolean isSuspended() {
    return !wire.receiving;
  }

  /** Redirects what the kernel would give a socket with this binding, and no more. */
  void follow(DatagramBinding binding) throws IOException {
    Set<FlowKey> wanted = new HashSet<>();
    // The kernel chooses among sockets that share a port, and they may be another process's.
    if (!binding.reuse()) {
      addUnicast(binding, wanted);
    }
    if (binding.remote() == null) {
      addMulticast(binding, wanted);
    }
    hold(wanted);
  }

  void clear() throws IOException {
    hold(Set.of());
  }

  /**
   * Leaves the flows to the kernel, or redirects them again. A flow that is added meanwhile waits
   * too.
   */
  void setPaused(boolean pause) throws IOException {
    paused = pause;
    for (FlowKey key : held) {
      wire.flows.setPaused(key, inbox, pause);
    }
  }

  /** The group's key if this is an IPv4 membership, or a block in one. */
  static List<FlowKey> keyOf(Membership membership, int port) {
    int source = membership.source() instanceof Inet4Address only ? Ipv4.of(only) : Ipv4.ANY;
    return membership.group() instanceof Inet4Address group
        ? List.of(new FlowKey(source, Ipv4.of(group), 0, port))
        : List.of();
  }

  private void hold(Set<FlowKey> wanted) throws IOException {
    for (FlowKey key : List.copyOf(held)) {
      if (!wanted.contains(key)) {
        held.remove(key);
        wire.flows.remove(key, inbox);
      }
    }
    for (FlowKey key : wanted) {
      if (!held.contains(key)) {
        wire.flows.setPaused(key, inbox, paused);
        if (wire.flows.add(key, inbox)) {
          held.add(key);
        }
      }
    }
  }

  private void addUnicast(DatagramBinding binding, Set<FlowKey> keys) throws IOException {
    InetSocketAddress remote = binding.remote();
    if (remote != null && !(remote.getAddress() instanceof Inet4Address)) {
      return;
    }
    int source = remote == null ? Ipv4.ANY : Ipv4.of((Inet4Address) remote.getAddress());
    int sourcePort = remote == null ? 0 : remote.getPort();
    for (Inet4Address own : wire.addresses.now()) {
      if (hears(binding, own)) {
        keys.add(new FlowKey(source, Ipv4.of(own), sourcePort, binding.local().getPort()));
      }
    }
  }

  private void addMulticast(DatagramBinding binding, Set<FlowKey> keys) throws IOException {
    for (Membership membership : binding.memberships()) {
      if (!membership.blocked() && hears(binding, membership.group())) {
        for (FlowKey key : keyOf(membership, binding.local().getPort())) {
          if (interfaceOf(membership, key.destination()) == wire.nic.index()) {
            keys.add(key);
          }
        }
      }
    }
  }

  private static int interfaceOf(Membership membership, int group) throws IOException {
    NetworkInterface via = membership.via();
    if (via != null && via.getIndex() > 0) {
      return via.getIndex();
    }
    Network.Route route = Network.load().route(group, Ipv4.ANY, 0, 0);
    return route == null ? 0 : route.interfaceIndex();
  }

  private static boolean hears(DatagramBinding binding, InetAddress destination) {
    InetAddress local = binding.local().getAddress();
    return local.isAnyLocalAddress() || local.equals(destination);
  }
}
