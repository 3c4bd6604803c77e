package io.ringway.conformance.hardened;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Command;
import io.ringway.conformance.harness.Jars;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.NetworkNamespace;
import io.ringway.conformance.harness.Prerequisite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipFile;

/** A host with two networks on one cable, Ringway laid out as in the tarball, and containers. */
final class Node implements AutoCloseable {
  static final String SERVER = "10.0.0.1";
  static final String CLIENT = "10.0.0.2";

  /** It has no entry in /etc/passwd, and so no home. */
  static final int UID = 10_001;

  /** Takes the volume and the rendezvous folder, which may be empty for none, and a command. */
  private static final String HARDEN =
      """
      mount -t tmpfs -o mode=755 run /run
      mkdir /run/volume /run/noexec
      mount --bind -o ro "$1" /run/volume
      if [ -n "$2" ]; then
        mkdir /run/ringway
        mount --bind "$2" /run/ringway
      fi
      mount -t tmpfs -o noexec,mode=1777 temp /run/noexec
      mount -t tmpfs -o noexec,nosuid,nodev,size=64m shm /dev/shm
      for each in /run / $(findmnt -n -o TARGET -T "$PWD" | tail -1); do
        mount -o remount,bind,ro "$each"
      done
      shift 2
      exec "$@"
      """;

  final NetworkNamespace serverNetwork;
  final NetworkNamespace clientNetwork;

  /** Seen at /run/volume. */
  final Path volume;

  /** Seen at /run/ringway. It starts as {@link #UID}'s own. */
  final Path rendezvous;

  Node(Path folder) throws IOException {
    Prerequisite.run("the right to make namespaces", "unshare", "--mount", "--pid", "-f", "true");
    volume = install(folder.resolve("volume"));
    rendezvous = Files.createDirectory(folder.resolve("rendezvous"));
    Command.run("chown", Integer.toString(UID), rendezvous.toString());
    Command.run("chmod", "755", rendezvous.toString());
    serverNetwork = NetworkNamespace.create();
    clientNetwork = NetworkNamespace.create();
    serverNetwork.connect(SERVER + "/24", clientNetwork, CLIENT + "/24");
  }

  /** The tarball is packed after these tests. TarballIT checks that it has this layout. */
  static Path install(Path home) throws IOException {
    Files.createDirectories(home.resolve("lib"));
    Files.createDirectories(home.resolve("bin"));
    Files.copy(Jars.built("bin/ringway"), home.resolve("bin/ringway"));
    Files.copy(Jars.ringway(), home.resolve("lib/ringway.jar"));
    try (ZipFile jar = new ZipFile(Jars.ringway().toFile())) {
      String packed = "META-INF/ringway/private/jni/" + arch() + "-Linux/libjffi-1.2.so";
      Files.copy(jar.getInputStream(jar.getEntry(packed)), libraryIn(home));
    }
    Command.run("chmod", "-R", "a+rX", home.toString());
    return home;
  }

  static Path libraryIn(Path home) {
    return home.resolve("lib/libjffi-" + arch() + ".so");
  }

  private static String arch() {
    return System.getProperty("os.arch").replace("amd64", "x86_64");
  }

  /**
   * The words that run a command in new mount, pid and ipc namespaces, with a read-only root and a
   * 64 MiB /dev/shm. It keeps only the capabilities to change user, and loses them in doing so.
   */
  List<String> container(NetworkNamespace network, boolean withFolder) {
    List<String> words = new ArrayList<>(network.prefix());
    words.addAll(List.of("unshare", "--mount", "--pid", "--ipc", "--kill-child", "--mount-proc"));
    words.addAll(List.of("sh", "-ec", HARDEN, "sh", volume.toString()));
    words.add(withFolder ? rendezvous.toString() : "");
    words.addAll(List.of("setpriv", "--no-new-privs", "--bounding-set=-all,+setuid,+setgid"));
    return words;
  }

  /** Adds a container to the JVM's prefix. It has no temp folder. */
  Jvm contain(Jvm jvm, NetworkNamespace network, boolean withFolder) {
    return jvm.prefix(container(network, withFolder))
        .asUser(UID)
        .option("-Djava.io.tmpdir=/run/absent")
        .set("stats.dir", "/dev/shm/stats");
  }

  static Jvm accelerated() {
    return Jvm.on(Jdk.first())
        .option("-javaagent:/run/volume/lib/ringway.jar", "--enable-native-access=ALL-UNNAMED");
  }

  /** A server and its client, which have talked over rings and still run. */
  record Pair(Child server, Child client) implements AutoCloseable {
    /** Lets both exit, and checks that Ringway had nothing to complain of. */
    void finish() throws Exception {
      for (Child end : List.of(client, server)) {
        end.finish();
        assertThat(end.standardError()).doesNotContainIgnoringCase("ringway:");
      }
    }

    @Override
    public void close() throws IOException {
      try (server) {
        client.close();
      }
    }
  }

  static Pair talk(Jvm serverJvm, Jvm clientJvm) throws Exception {
    Child server = serverJvm.start(Talker.class, "serve", SERVER);
    AutoCloseable started = server;
    try {
      assertThat(server.nextLine()).isEqualTo("listening");
      Pair pair = new Pair(server, clientJvm.start(Talker.class, "call", SERVER));
      started = pair;
      assertThat(Long.parseLong(pair.client().nextLine()))
          .isGreaterThanOrEqualTo(Talker.RING_BYTES);
      return pair;
    } catch (Exception | AssertionError e) {
      started.close();
      throw e;
    }
  }

  @Override
  public void close() throws IOException {
    try (serverNetwork) {
      clientNetwork.close();
    }
  }
}
