package io.ringway.conformance.containers;

import io.ringway.conformance.harness.NetworkNamespace;
import io.ringway.conformance.harness.Prerequisite;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * What a container engine sets up on a host, here in a namespace: a bridge for each subnet, and
 * routes between them. The host 10.1.0.2 is on bridge 1, where it is also fd00:1::2.
 */
final class Network implements AutoCloseable {
  private final NetworkNamespace router = NetworkNamespace.create();
  private final List<NetworkNamespace> hosts = new ArrayList<>();
  private final Set<String> subnets = new HashSet<>();

  Network() throws IOException {}

  NetworkNamespace host(String address) throws IOException {
    String[] parts = address.split("\\.", -1);
    String subnet = parts[1];
    if (subnets.add(subnet)) {
      addBridge(subnet);
    }
    NetworkNamespace host = NetworkNamespace.create();
    hosts.add(host);
    String port = "port" + hosts.size();
    shell(
        router,
        """
        ip link add %1$s type veth peer name eth0 netns %2$s
        ip link set %1$s master bridge%3$s up
        """
            .formatted(port, host.name(), subnet));
    shell(
        host,
        """
        ip address add 10.%1$s.0.%2$s/24 dev eth0
        ip address add fd00:%1$s::%2$s/64 dev eth0 nodad
        ip link set eth0 up
        ip route add default via 10.%1$s.0.1
        """
            .formatted(subnet, parts[3]));
    // A SYN that is lost on a link not yet running is sent again with another timestamp.
    awaitRunning(host, "eth0");
    awaitRunning(router, port);
    awaitRunning(router, "bridge" + subnet);
    return host;
  }

  void translateDestination(String... rules) throws IOException {
    addChain("nat", "prerouting", -100, rules);
  }

  void translateSource(String... rules) throws IOException {
    addChain("nat", "postrouting", 100, rules);
  }

  void filter(String... rules) throws IOException {
    addChain("filter", "forward", 0, rules);
  }

  static void shell(NetworkNamespace namespace, String script) throws IOException {
    namespace.run("sh", "-ec", script);
  }

  private void addBridge(String subnet) throws IOException {
    shell(
        router,
        """
        echo 1 >/proc/sys/net/ipv4/ip_forward
        ip link add bridge%1$s address 02:00:00:00:00:0%1$s up type bridge mcast_snooping 0
        ip address add 10.%1$s.0.1/24 dev bridge%1$s
        """
            .formatted(subnet));
  }

  private void addChain(String type, String hook, int priority, String... rules)
      throws IOException {
    Prerequisite.run("nftables", "nft", "--version");
    router.run(
        "nft",
        "table ip engine { chain %2$s { type %1$s hook %2$s priority %3$d; %4$s; }; }"
            .formatted(type, hook, priority, String.join("; ", rules)));
  }

  private static void awaitRunning(NetworkNamespace namespace, String device) throws IOException {
    String isUp = "ip -o link show " + device + " | grep -q 'state UP'";
    namespace.run("timeout", "20", "sh", "-c", "until " + isUp + "; do sleep 0.02; done");
  }

  @Override
  public void close() throws IOException {
    try (router) {
      for (NetworkNamespace host : hosts) {
        host.close();
      }
    }
  }
}
