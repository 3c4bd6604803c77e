package io.ringway.internal.stats;

import java.util.List;
import java.util.Locale;

/** Why a socket is on the kernel, and what to do about it. Names are stable; order is not. */
public enum Reason {
  NONE(
      "Not held on the kernel. A connection's first bytes go through the kernel while it upgrades, and a listener carries none. Nothing to do."),
  SHORT_CONNECTION(
      "Made too few reads and writes to repay an upgrade, or closed before one could finish. Keep connections open and reuse them, or set ringway.upgrade=eager at both ends."),
  UPGRADING("The upgrade is under way in the background. Nothing to do."),
  RING_READY("The upgrade is done, and the ring waits for the next read or write. Nothing to do."),
  PLAIN_PEER(
      "Nobody answered the offer to upgrade. Start the peer with Ringway too, with no proxy or NAT between the two. A peer that has Ringway is silent too if its settings keep the connection on the kernel, or it has made too few reads and writes: see its stats."),
  REMOTE_PEER(
      "The peer is on another host, or in another network namespace of this one. For TCP between containers, mount one folder at /run/ringway in both, or set ringway.rendezvous.dir. For another host, set ringway.fabric.networks for TCP, or ringway.xdp.interfaces for UDP. XDP leaves IPv6 and fragments to the kernel."),
  PEER_NOT_FOUND(
      "No process in the rendezvous folder holds the other end. The peer is on another host, or in a container that lacks Ringway or this folder, or a proxy or masquerading lies between the two. Mount the same folder in both, and connect directly or through DNAT alone."),
  RENDEZVOUS_UNUSABLE(
      "The rendezvous folder cannot be used: ringway-stats errors says why. It must exist, and this user must be able to list it and make a socket in it. If everyone may write to it, name it in ringway.rendezvous.dir."),
  UNPROVEN_PEER(
      "A peer in another namespace was not shown to hold the other end. Between networks, keep net.ipv4.tcp_timestamps on, and let UDP pass from server to client or see ringway.rendezvous.probe. Between pid namespaces, TCP needs tcp_diag and unix_diag, and UDP stays on the kernel."),
  FABRIC_UNAVAILABLE(
      "UCX is not installed, or this host has none of ringway.fabric.transports. Install UCX 1.13 or later (libucx0), and compare the setting with ucx_info -d."),
  FABRIC_UNANSWERED(
      "The other host did not answer the offer to upgrade. Give both ends the ringway.fabric settings, and let UDP pass between the connection's own two ports, with no NAT."),
  FABRIC_PORT_TAKEN(
      "The UDP port with this connection's own port number could not be bound for the handshake. Use a TCP port whose UDP twin is free."),
  FABRIC_WRONG_SECRET(
      "The other host's proof did not match. Give both ends the same ringway.fabric.secret-file, with no NAT between them."),
  FABRIC_UNREACHABLE(
      "The other host proved the secret, but UCX could not reach it. Check that both have a transport in common, and that no firewall blocks it."),
  UNTRUSTED_UID(
      "The ends need the same uid, or each one's uid in the other's ringway.trust.uids, to be trusted. Uid 65534 (nobody) never is, not even by itself or if listed, since it also stands for every unmapped user: give such a process another uid."),
  PROTOCOL_VERSION(
      "The peer's Ringway speaks another protocol version. Use the same release at both ends."),
  NATIVE_UNAVAILABLE(
      "The native call library (jnr) did not load, most often because ringway.jar is on its own and the temp folder is missing, read-only or noexec. Keep the tarball's lib folder whole, on a mount that allows execution, or point java.io.tmpdir at a folder that allows writing and execution."),
  NO_DESCRIPTORS(
      "The process had no file descriptor to spare for the upgrade. Raise its limit (ulimit -n)."),
  NO_MAPPINGS(
      "This process or its peer was near its limit of memory mappings, and each peer and datagram ring takes one. Raise vm.max_map_count."),
  MEMORY_LIMIT("This process had reached its limit of ring memory. Raise ringway.memory.limit."),
  PEER_MEMORY_LIMIT(
      "The peer had reached its limit of ring memory. Raise ringway.memory.limit in the peer."),
  HANDSHAKE_FAILED(
      "The handshake broke off or timed out. Check whether the peer was paused or exiting, or is short of memory or descriptors."),
  TOO_MANY_HANDSHAKES(
      "Too many upgrades were waiting at once. Open connections more gradually, or keep peers without Ringway out with ringway.exclude."),
  UPGRADE_OFF("Upgrades are switched off. Remove ringway.upgrade=off."),
  ACCELERATION_OFF(
      "Acceleration is switched off in this process. To bring it back, run ringway-stats acceleration on."),
  PEER_ACCELERATION_OFF(
      "Acceleration is switched off in the peer. To bring it back, run ringway-stats acceleration on for that process."),
  SECURITY_MANAGER(
      "A security manager checks each datagram, which only the kernel path lets it do. Run without one to accelerate datagrams."),
  EXCLUDED_BY_RULE(
      "A rule keeps this socket on the kernel. If that is not meant, change ringway.include or ringway.exclude."),
  URGENT_DATA(
      "The connection used TCP urgent data, which only the kernel carries. Avoid sendUrgentData to accelerate it."),
  MULTICAST(
      "The socket has joined a multicast group or sends to one, and shared memory carries unicast alone. For groups on the wire, list the interface in ringway.xdp.interfaces. Use a socket of its own for unicast on this host."),
  BROADCAST(
      "The datagrams go to a broadcast address, and shared memory carries unicast alone. Send to each receiver's own address to accelerate them."),
  SHARED_PORT(
      "The datagram socket has SO_REUSEADDR or SO_REUSEPORT on, so only the kernel knows which socket a datagram is for. Leave both off to accelerate it."),
  AMBIGUOUS_TARGET(
      "The datagrams go to a wildcard, link-local or other-family address, which only the kernel can resolve. Send to a loopback or interface address to accelerate them."),
  XDP_NO_INTERFACE(
      "Name in ringway.xdp.interfaces only Ethernet interfaces of this network namespace, as ip link lists them, but without an @ and what follows it."),
  XDP_NO_CAPABILITY(
      "XDP needs CAP_BPF, CAP_NET_ADMIN and CAP_NET_RAW. Grant them, as with systemd's AmbientCapabilities or docker's --cap-add."),
  XDP_BUSY(
      "An interface serves one XDP user at a time. Stop the other, which ip link shows as prog/xdp, or give this process an interface of its own. Until then this process does not hear any group and port that the other receives there."),
  XDP_MTU(
      "XDP needs an MTU of at most 1778, at both ends of a veth. Lower it: ip link set NAME mtu 1500."),
  XDP_MEMLOCK(
      "XDP's buffers count as locked memory. Raise the limit (ulimit -l), grant CAP_IPC_LOCK, or lower ringway.xdp.depth."),
  XDP_UNSUPPORTED(
      "The kernel or the driver refused XDP. Use Linux 5.9 or later, and an interface whose driver has native XDP."),
  XDP_VLAN(
      "XDP cannot see an offloaded VLAN tag, and would take another VLAN's datagrams. On a NIC: ethtool -K NAME rxvlan off rx-vlan-stag-hw-parse off. If no tagged frame reaches the interface, or a veth's other end has VLAN offload off, list it in ringway.xdp.untagged."),
  NO_AGENT(
      "The provider property alone reaches only NIO channels. Run with the agent (bin/ringway, or -javaagent:ringway.jar) for java.net.Socket, asynchronous channels and Netty's epoll. io_uring and native code are out of reach: use epoll or NIO."),
  SOCKETS_OFF(
      "java.net.Socket is left to the JDK. Remove ringway.sockets=false. Sockets that still show here are those of io_uring or native code, which are out of reach: use epoll or NIO."),
  OUT_OF_REACH(
      "These sockets never pass through Ringway. io_uring and native code are out of reach: use epoll or NIO. A JDK or Netty class of a shape that Ringway does not know is left as it is, and ringway-stats errors names it."),
  NOT_STARTED(
      "Ringway has carried no socket of this process. Run it with the agent (bin/ringway, or -javaagent:ringway.jar) and without ringway.sockets=false, and see its stderr for a line from Ringway. io_uring and native code are out of reach: use epoll or NIO.");

  private final String advice;
  private final String key = name().toLowerCase(Locale.ROOT);

  Reason(String advice) {
    this.advice = advice;
  }

  /**
   * Whether this names a reason of sockets that Ringway does not carry, and so has no counts of.
   */
  public static boolean isUnseen(String key) {
    return List.of(NO_AGENT.key, SOCKETS_OFF.key, OUT_OF_REACH.key, NOT_STARTED.key).contains(key);
  }

  /** The name in the segment, in JSON and in CSV. */
  public String key() {
    return key;
  }

  public String advice() {
    return advice;
  }
}
