package io.ringway.conformance.operations;

import static io.ringway.conformance.operations.Pair.ringway;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Command;
import io.ringway.conformance.harness.Jars;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.NetworkNamespace;
import io.ringway.conformance.harness.Prerequisite;
import io.ringway.conformance.harness.ProcessStats;
import io.ringway.internal.stats.format.Layout;
import io.ringway.internal.stats.parser.SegmentFile;
import io.ringway.internal.stats.parser.StatsFolder;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One reader for a node's containers, which here are namespaces that share a volume. */
@Tag("slow")
class NodeIT {
  private static final List<String> OWN_PIDS =
      List.of("unshare", "--pid", "--kill-child", "--mount-proc");
  private static final int WEB = 61_001;
  private static final int DB = 61_002;

  @TempDir Path volume;

  @BeforeEach
  void shareTheVolume() throws IOException {
    Prerequisite.run("pid namespaces", "unshare", "--pid", "--fork", "--mount-proc", "true");
    Command.run("chmod", "1777", volume.toString());
  }

  @Test
  @Tag("smoke")
  void twoUsersWhoAreBothPidOneAreToldApart() throws Exception {
    try (Child web = container("web", WEB).start(MixedSockets.class);
        Child db = container("db", DB).start(MixedSockets.class)) {
      awaitSegment(web, WEB);
      awaitSegment(db, DB);
      web.ask("sockets");
      assertThat(onHost("list"))
          .containsPattern("1 +" + hostPid(web) + " +web +\\d+ +" + WEB + " +live")
          .containsPattern("1 +" + hostPid(db) + " +db +\\d+ +" + DB + " +live");
      assertThat(onHost("explain --pid " + hostPid(web)))
          .contains("container web", "no_agent: 2 sockets on the kernel, with 19.3 KiB")
          .doesNotContain("may leave out");
      assertThat(inSibling("explain --container db"))
          .contains("container db", "may leave out", "as root on the host");
      assertThat(scrape())
          .contains("ringway_processes 2.0", "ringway_skipped_folders 0.0")
          .containsPattern(series(web, "web", WEB))
          .containsPattern(series(db, "db", DB));
    }
  }

  @Test
  void pausedContainerLivesAndCrashedOneIsDeadAndRemoved() throws Exception {
    try (Child paused = container("paused", WEB).start(MixedSockets.class);
        Child crashed = container("crashed", DB).start(MixedSockets.class)) {
      Path kept = awaitSegment(paused, WEB);
      Path litter = awaitSegment(crashed, DB);
      assertThatThrownBy(() -> inSibling("show --pid 1"))
          .hasMessageContainingAll("container paused", "container crashed", "--container");
      Command.run("sh", "-c", "kill -s STOP " + hostPid(paused));
      Path status = Path.of("/proc/" + hostPid(paused) + "/status");
      Await.until("it has stopped", () -> Files.readString(status).contains("State:\tT"));
      ProcessHandle.of(hostPid(crashed)).orElseThrow().destroyForcibly();
      crashed.awaitExit();
      forgetHeartbeat(kept);
      assertThat(inSibling("list"))
          .containsPattern("- +paused .* live")
          .containsPattern("- +crashed .* dead");
      forgetHeartbeat(litter);
      assertThat(inSibling("clean")).isEqualTo("removed " + litter);
      assertThat(kept).exists();
    }
  }

  @Test
  void rootSeesEveryUsersDefaultFolderAndAUserIsToldWhatItMisses(@TempDir Path copies)
      throws Exception {
    try (Child web = container("web", WEB).start(MixedSockets.class)) {
      awaitSegment(web, WEB);
      // The volume is /dev/shm in a mount namespace of the reader's own.
      String mount = "mount --bind \"$0\" /dev/shm && exec \"$@\"";
      List<String> prefix = List.of("unshare", "--mount", "sh", "-c", mount, volume.toString());
      assertThat(Command.run(reader(prefix, Jars.statsReader(), "list -f csv")))
          .contains("/dev/shm/ringway-" + WEB + "/1-");

      Path jar = Files.copy(Jars.statsReader(), copies.resolve("reader.jar"));
      Command.run("chmod", "-R", "a+rX", copies.toString());
      List<String> user = List.of("setpriv", "--reuid=" + DB, "--regid=" + DB, "--clear-groups");
      assertThat(Command.run(reader(user, jar, "list --dir " + volume)))
          .contains("passed over " + volume.resolve("ringway-" + WEB) + ": permission denied")
          .doesNotContain(MixedSockets.class.getName());
    }
  }

  @Test
  void explainFindsThePeerInAnotherNamespaceAndNamesTheMount() throws Exception {
    try (NetworkNamespace near = NetworkNamespace.create();
        NetworkNamespace far = NetworkNamespace.create()) {
      near.connect("10.217.0.1/24", far, "10.217.0.2/24");
      try (Child server = caller(far).start(Caller.class, "listen", "10.217.0.2")) {
        server.nextLine();
        try (Child client = caller(near).start(Caller.class, "connect", "10.217.0.2")) {
          awaitRemotePeer(client);
          awaitRemotePeer(server);
          String explain = "explain --pid " + client.pid() + " --dir " + client.statsFolder();
          assertThat(onHost(explain + " --dir " + server.statsFolder()))
              .contains("On this host", "pid " + server.pid() + " (", "holds the other end")
              .contains("Neither has a rendezvous folder", "/run/ringway")
              .doesNotContain("another host");
          assertThat(onHost(explain + " -f json"))
              .contains("\"place\":\"this_host\"", "namespace of pid " + server.pid() + " has");
          assertThat(inSibling(explain))
              .contains("on another host, or in another network namespace", "/run/ringway")
              .doesNotContain("On this host", "On another host");
        }
      }
    }
  }

  private Jvm container(String hostName, int uid) {
    String setUp = "echo $0 >/proc/sys/kernel/hostname && ip link set lo up && exec \"$@\"";
    return ringway()
        .prefix(OWN_PIDS)
        .prefix(List.of("unshare", "--net", "--uts", "sh", "-c", setUp, hostName))
        .asUser(uid)
        .set("stats.dir", volume);
  }

  private static Jvm caller(NetworkNamespace namespace) {
    return ringway().in(namespace).set("upgrade", "eager");
  }

  private static long hostPid(Child container) {
    return ProcessHandle.of(container.pid()).orElseThrow().children().toList().get(0).pid();
  }

  private Path awaitSegment(Child container, int uid) throws Exception {
    container.ask("channels");
    Path file = new StatsFolder(volume.resolve("ringway-" + uid)).files().get(0);
    SegmentFile segment = SegmentFile.open(file);
    Await.until("it shows its host name", () -> !segment.hostName().isEmpty());
    return file;
  }

  private static void awaitRemotePeer(Child child) throws Exception {
    ProcessStats stats = ProcessStats.of(child);
    Await.until(
        "the connection shows remote_peer",
        () -> {
          child.ask("send");
          return stats.connections().get(0).reason().equals("remote_peer");
        });
  }

  /** Stands for the minutes that would have to pass. */
  private static void forgetHeartbeat(Path segment) throws IOException {
    try (RandomAccessFile file = new RandomAccessFile(segment.toFile(), "rw")) {
      file.seek(Layout.Header.HEARTBEAT_MILLIS);
      file.writeLong(0);
    }
  }

  private static String series(Child container, String hostName, int uid) {
    return "ringway_rx_bytes_total\\{host_pid=\"%d\",hostname=\"%s\",name=\"[^\"]+\",pid=\"1\",pid_namespace=\"\\d+\",started=\"\\d+\",uid=\"%d\"} 100.0"
        .formatted(hostPid(container), hostName, uid);
  }

  private String scrape() throws IOException {
    List<String> command = reader(List.of(), Jars.statsReader(), "serve --port 0 --dir " + volume);
    Process exporter = new ProcessBuilder(command).redirectErrorStream(true).start();
    try {
      String url = exporter.inputReader(UTF_8).readLine();
      assertThat(url).startsWith("http://127.0.0.1:");
      try (InputStream in =
          URI.create(url).toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
        return new String(in.readAllBytes(), UTF_8);
      }
    } finally {
      exporter.destroyForcibly().onExit().join();
    }
  }

  private String onHost(String arguments) throws IOException {
    return Command.run(reader(List.of(), Jars.statsReader(), arguments + " --dir " + volume));
  }

  private String inSibling(String arguments) throws IOException {
    return Command.run(reader(OWN_PIDS, Jars.statsReader(), arguments + " --dir " + volume));
  }

  private static List<String> reader(List<String> prefix, Path jar, String arguments) {
    List<String> command = new ArrayList<>(prefix);
    command.addAll(List.of(Jdk.first().java().toString(), "-XX:TieredStopAtLevel=1"));
    command.addAll(List.of("-XX:-UsePerfData", "-jar", jar.toString()));
    command.addAll(List.of(arguments.split(" ")));
    return command;
  }
}
