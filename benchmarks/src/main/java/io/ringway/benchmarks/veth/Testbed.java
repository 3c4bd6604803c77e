package io.ringway.benchmarks.veth;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** New network namespaces, joined two by two with veth pairs, and the processes started there. */
final class Testbed implements AutoCloseable {
  static final String VETH = "veth0";

  private static final Duration TIME_LIMIT = Duration.ofMinutes(2);

  enum Side {
    NEAR("10.77.0.1"),
    FAR("10.77.0.2");

    final String address;

    Side(String address) {
      this.address = address;
    }

    Side other() {
      return this == NEAR ? FAR : NEAR;
    }
  }

  /** A veth pair, with a namespace at each side. */
  record Cable(Testbed testbed, String name) {
    Process start(Side side, List<String> command) throws IOException {
      return testbed.start(namespace(side), command);
    }

    private String namespace(Side side) {
      return "ringway-veth-" + ProcessHandle.current().pid() + "-" + name + "-" + side;
    }
  }

  private final List<String> namespaces = new ArrayList<>();
  private final List<Process> processes = new ArrayList<>();
  private boolean closed;

  private Testbed() {}

  /** It closes by itself at the time limit, which ends every wait for one of its processes. */
  static Testbed create() {
    Testbed testbed = new Testbed();
    Runtime.getRuntime().addShutdownHook(new Thread(testbed::close));
    CompletableFuture.delayedExecutor(TIME_LIMIT.toSeconds(), TimeUnit.SECONDS)
        .execute(testbed::close);
    return testbed;
  }

  synchronized Cable lay(String name) throws IOException {
    requireOpen();
    Cable cable = new Cable(this, name);
    for (Side side : Side.values()) {
      ip("netns add " + cable.namespace(side));
      namespaces.add(cable.namespace(side));
    }
    ip(
        "-n %s link add %s type veth peer name %s netns %s"
            .formatted(cable.namespace(Side.NEAR), VETH, VETH, cable.namespace(Side.FAR)));
    for (Side side : Side.values()) {
      ip("-n %s address add %s/24 dev %s".formatted(cable.namespace(side), side.address, VETH));
      ip("-n %s link set %s up".formatted(cable.namespace(side), VETH));
    }
    return cable;
  }

  private synchronized Process start(String namespace, List<String> command) throws IOException {
    requireOpen();
    List<String> words = new ArrayList<>(List.of("ip", "netns", "exec", namespace));
    words.addAll(command);
    Process process =
        new ProcessBuilder(words).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    processes.add(process);
    return process;
  }

  private void requireOpen() throws IOException {
    if (closed) {
      throw new IOException("stopped at a round's time limit of " + TIME_LIMIT.toSeconds() + " s");
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    processes.forEach(Process::destroyForcibly);
    while (!namespaces.isEmpty()) {
      try {
        ip("netns delete " + namespaces.remove(0));
      } catch (IOException e) {
        System.err.println(e.getMessage());
      }
    }
  }

  private static void ip(String arguments) throws IOException {
    Process ip =
        new ProcessBuilder(("ip " + arguments).split(" ", -1)).redirectErrorStream(true).start();
    String output = new String(ip.getInputStream().readAllBytes(), UTF_8).strip();
    if (ip.onExit().join().exitValue() != 0) {
      throw new IOException("ip " + arguments + " failed (this needs root): " + output);
    }
  }
}
