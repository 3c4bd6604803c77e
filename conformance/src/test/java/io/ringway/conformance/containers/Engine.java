package io.ringway.conformance.containers;

import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Command;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.NetworkNamespace;
import io.ringway.conformance.harness.Prerequisite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;

/** Makes a test's networks, volumes and containers, and removes them all when it is closed. */
final class Engine implements AutoCloseable {
  static final String DEFAULT_FOLDER = "/run/ringway";

  /** Each container has an empty /run of its own, so the machine's is neither seen nor changed. */
  private static final String ENTRY_POINT =
      """
      mount -n -t tmpfs -o mode=755 tmpfs /run
      if [ -n "$VOLUME" ]; then
        mkdir -p "$MOUNT_POINT"
        mount -n --bind "$VOLUME" "$MOUNT_POINT"
      fi
      exec "$@"
      """;

  private static final List<String> UNSHARE =
      List.of(
          "unshare --pid --ipc --mount --propagation private --mount-proc --kill-child".split(" "));

  private final Deque<AutoCloseable> made = new ArrayDeque<>();
  private Path shared;

  /** A container that is not yet started. By default it has the shared volume at /run/ringway. */
  final class Spec {
    private final Jvm jvm;
    private final boolean plain;

    private Spec(Jvm jvm, boolean plain) throws IOException {
      Prerequisite.run(
          "mount and the right to make namespaces",
          "unshare",
          "--pid",
          "--fork",
          "mount",
          "--version");
      this.jvm = jvm;
      this.plain = plain;
      // These JVMs end before the optimiser has paid off.
      jvm.option("-XX:TieredStopAtLevel=1")
          .prefix(UNSHARE)
          .prefix(List.of("sh", "-ec", ENTRY_POINT, "sh"));
      mount(sharedVolume(), DEFAULT_FOLDER);
    }

    /** The mount point must lie under /run. */
    Spec mount(Path volume, String mountPoint) {
      jvm.environment("VOLUME", volume.toString()).environment("MOUNT_POINT", mountPoint);
      return this;
    }

    Spec withNoVolume() {
      jvm.environment("VOLUME", "");
      return this;
    }

    Spec set(String setting, Object value) {
      jvm.set(setting, value);
      return this;
    }

    Container start() throws IOException {
      Child child = jvm.start(Tenant.class);
      made.push(child);
      return new Container(child, plain);
    }
  }

  Network network() throws IOException {
    return own(new Network());
  }

  /** With Ringway as its provider. */
  Spec container(NetworkNamespace host) throws IOException {
    return container(Jvm.on(Jdk.first()).ringway().in(host));
  }

  /** The JVM must have Ringway, and be in a network namespace of the test's. */
  Spec container(Jvm jvm) throws IOException {
    return new Spec(jvm, false);
  }

  Spec plainContainer(NetworkNamespace host) throws IOException {
    return new Spec(Jvm.on(Jdk.first()).in(host), true);
  }

  Path sharedVolume() throws IOException {
    if (shared == null) {
      shared = newVolume();
    }
    return shared;
  }

  /** Its owner's alone. */
  Path newVolume() throws IOException {
    Path volume = Files.createTempDirectory("ringway-volume-");
    made.push(() -> Command.run("rm", "-r", volume.toString()));
    return volume;
  }

  List<Path> sharedFiles() throws IOException {
    try (Stream<Path> files = Files.list(sharedVolume())) {
      return files.toList();
    }
  }

  <T extends AutoCloseable> T own(T resource) {
    made.push(resource);
    return resource;
  }

  @Override
  public void close() throws IOException {
    IOException failures = new IOException("could not remove everything");
    while (!made.isEmpty()) {
      try {
        made.pop().close();
      } catch (Exception e) {
        failures.addSuppressed(e);
      }
    }
    if (failures.getSuppressed().length > 0) {
      throw failures;
    }
  }
}
