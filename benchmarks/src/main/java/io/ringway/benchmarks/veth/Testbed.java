package io.ringway.benchmarks.veth;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Two new network namespaces with a veth pair between them, and the processes started there. */
final class Testbed implements AutoCloseable {
  static final String VETH = "veth0";

  private static final Duration TIME_LIMIT = Duration.ofMinutes(5);

  enum Side {
    NEAR("10.77.0.1"),
    FAR("10.77.0.2");

    final String address;
    final String namespace = "ringway-veth-" + ProcessHandle.current().pid() + "-" + name();

    Side(String address) {
      this.address = address;
    }

    Side other() {
      return this == NEAR ? FAR : NEAR;
    }
  }

  private final List<Side> made = new ArrayList<>();
  private final List<Process> processes = new ArrayList<>();
  private boolean closed;

  private Testbed() {}

  /** It closes by itself at the time limit, which ends every wait for one of its processes. */
  static Testbed create() throws IOException {
    Testbed testbed = new Testbed();
    Runtime.getRuntime().addShutdownHook(new Thread(testbed::close));
    CompletableFuture.delayedExecutor(TIME_LIMIT.toSeconds(), TimeUnit.SECONDS)
        .execute(testbed::close);
    testbed.lay();
    return testbed;
  }

  private synchronized void lay() throws IOException {
    for (Side side : Side.values()) {
      ip("netns add " + side.namespace);
      made.add(side);
    }
    ip(
        "-n %s link add %s type veth peer name %s netns %s"
            .formatted(Side.NEAR.namespace, VETH, VETH, Side.FAR.namespace));
    for (Side side : Side.values()) {
      ip("-n %s address add %s/24 dev %s".formatted(side.namespace, side.address, VETH));
      ip("-n %s link set %s up".formatted(side.namespace, VETH));
    }
  }

  synchronized Process start(Side side, List<String> command) throws IOException {
    if (closed) {
      throw new IOException("stopped at the time limit of " + TIME_LIMIT.toSeconds() + " s");
    }
    List<String> words = new ArrayList<>(List.of("ip", "netns", "exec", side.namespace));
    words.addAll(command);
    Process process =
        new ProcessBuilder(words).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    processes.add(process);
    return process;
  }

  @Override
  public synchronized void close() {
    closed = true;
    processes.forEach(Process::destroyForcibly);
    while (!made.isEmpty()) {
      try {
        ip("netns delete " + made.remove(0).namespace);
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
