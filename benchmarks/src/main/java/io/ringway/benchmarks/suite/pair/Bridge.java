package io.ringway.benchmarks.suite.pair;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;

/** A network namespace for each end of a pair, and a third that holds the bridge between them. */
public final class Bridge implements AutoCloseable {
  static final String SERVER_ADDRESS = "10.78.0.1";

  private static final String CLIENT_ADDRESS = "10.78.0.2";
  private static final String HUB = "hub";
  private static final AtomicInteger MADE = new AtomicInteger();

  private final String stem =
      "ringway-bridge-" + ProcessHandle.current().pid() + "-" + MADE.incrementAndGet() + "-";
  private final List<String> namespaces = new ArrayList<>();

  Bridge() {}

  /** Why this process can make no bridge, if it cannot. */
  public static Optional<String> obstacle() {
    try (Bridge trial = new Bridge()) {
      trial.addNamespace(HUB);
      return Optional.empty();
    } catch (IOException e) {
      return Optional.of("network namespaces need root and iproute2 (" + e.getMessage() + ")");
    }
  }

  void lay() throws IOException {
    String hub = addNamespace(HUB);
    ip("-n " + hub + " link add bridge0 up type bridge");
    plugIn(End.SERVER, SERVER_ADDRESS, hub);
    plugIn(End.CLIENT, CLIENT_ADDRESS, hub);
    // By default only loopback reuses ports in TIME_WAIT, and short connections would run out.
    List<String> reusePorts = new ArrayList<>(prefix(End.CLIENT));
    reusePorts.addAll(List.of("sh", "-c", "echo 1 >/proc/sys/net/ipv4/tcp_tw_reuse"));
    run(reusePorts);
  }

  /** The words that run a command at one end, under the pid of the process started. */
  List<String> prefix(End end) {
    return List.of("ip", "netns", "exec", stem + end);
  }

  @Override
  public void close() throws IOException {
    while (!namespaces.isEmpty()) {
      ip("netns delete " + namespaces.remove(0));
    }
  }

  private void plugIn(End end, String address, String hub) throws IOException {
    String own = addNamespace(end.toString());
    ip("-n %s link add to-%s type veth peer name eth0 netns %s".formatted(hub, end, own));
    ip("-n %s link set to-%s master bridge0 up".formatted(hub, end));
    ip("-n %s address add %s/24 dev eth0".formatted(own, address));
    ip("-n %s link set eth0 up".formatted(own));
    ip("-n %s link set lo up".formatted(own));
  }

  private String addNamespace(String role) throws IOException {
    ip("netns add " + stem + role);
    namespaces.add(stem + role);
    return stem + role;
  }

  private static void ip(String arguments) throws IOException {
    run(List.of(("ip " + arguments).split(" ", -1)));
  }

  private static void run(List<String> command) throws IOException {
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
    if (process.onExit().join().exitValue() != 0) {
      throw new IOException(String.join(" ", command) + ": " + output.replace('\n', ' '));
    }
  }
}
