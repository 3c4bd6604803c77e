package io.ringway.conformance.harness;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A private network with loopback up and no way out. */
public final class NetworkNamespace implements AutoCloseable {
  /** The name of each end of the cable that {@link #connect} lays. */
  public static final String VETH = "veth0";

  private static final Pattern NAME = Pattern.compile("ringway-([0-9]{1,9})-[0-9]+");
  private static final AtomicInteger CREATED = new AtomicInteger();

  private final String name;

  private NetworkNamespace(String name) {
    this.name = name;
  }

  public static NetworkNamespace create() throws IOException {
    removeOrphans();
    String name = "ringway-" + ProcessHandle.current().pid() + "-" + CREATED.incrementAndGet();
    Prerequisite.run("iproute2 and the right to make namespaces", "ip", "netns", "add", name);
    NetworkNamespace namespace = new NetworkNamespace(name);
    try {
      namespace.run("ip", "link", "set", "lo", "up");
    } catch (IOException e) {
      namespace.close();
      throw e;
    }
    return namespace;
  }

  /** Deletes the namespaces that this class made in JVMs that were killed before closing them. */
  private static void removeOrphans() {
    for (String name : names()) {
      Matcher ours = NAME.matcher(name);
      if (ours.matches() && ProcessHandle.of(Long.parseLong(ours.group(1))).isEmpty()) {
        try {
          Command.run("ip", "netns", "delete", name);
        } catch (IOException ignored) {
          // Another run was quicker, or this user may not.
        }
      }
    }
  }

  /** The names of all of the machine's namespaces. */
  static List<String> names() {
    String[] names = new File("/run/netns").list();
    return names == null ? List.of() : List.of(names);
  }

  public String name() {
    return name;
  }

  /** The words that run a command in here, under the pid of the process started. */
  public List<String> prefix() {
    return List.of("ip", "netns", "exec", name);
  }

  public String run(String... command) throws IOException {
    List<String> words = new ArrayList<>(prefix());
    words.addAll(List.of(command));
    return Command.run(words);
  }

  /** Joins two namespaces by a veth pair. Addresses carry their prefix length: 10.0.0.1/24. */
  public void connect(String address, NetworkNamespace peer, String peerAddress)
      throws IOException {
    connect(address, peer, peerAddress, 1);
  }

  /** The same, with this many queues each way. */
  public void connect(String address, NetworkNamespace peer, String peerAddress, int queues)
      throws IOException {
    String end = "name %s numrxqueues %d numtxqueues %d".formatted(VETH, queues, queues);
    run("ip link add %s type veth peer %s netns %s".formatted(end, end, peer.name).split(" "));
    bringUp(address);
    peer.bringUp(peerAddress);
    awaitCarrier();
    peer.awaitCarrier();
  }

  /**
   * The kernel may take a second to show a link as running, and UCX passes over one that is not.
   */
  private void awaitCarrier() throws IOException {
    String isUp = "ip -o link show " + VETH + " | grep -q 'state UP'";
    run("timeout", "20", "sh", "-c", "until " + isUp + "; do sleep 0.02; done");
  }

  /** The kernel's own count of the bytes that an interface has sent, headers included. */
  public long bytesSent(String device) throws IOException {
    return Long.parseLong(run("cat", "/sys/class/net/" + device + "/statistics/tx_bytes"));
  }

  @Override
  public void close() throws IOException {
    Command.run("ip", "netns", "delete", name);
  }

  private void bringUp(String address) throws IOException {
    run("ip", "address", "add", address, "dev", VETH);
    run("ip", "link", "set", VETH, "up");
  }
}
