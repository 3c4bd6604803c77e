package io.ringway.conformance.hardened;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.hardened.Node.Pair;
import io.ringway.conformance.harness.Command;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The doctor, run by its launcher in the server's network, in a container with no temp folder. */
class DoctorIT {
  @TempDir Path folder;
  private Node node;
  private int uid = Node.UID;
  private String agent = "";

  @BeforeEach
  void open() throws IOException {
    node = new Node(folder);
  }

  @AfterEach
  void close() throws IOException {
    if (node != null) {
      node.close();
    }
  }

  @Test
  void aContainerWithTheFolderPassesAndKeepsNoLitter() throws IOException {
    String bootId = Files.readAllLines(Path.of("/proc/sys/kernel/random/boot_id")).get(0);
    agent = " -javaagent:/run/volume/lib/ringway.jar"; // As in the examples' containers.

    assertThat(doctor(true, "--peer=" + Node.SERVER))
        .contains(
            "ok native calls loaded from /run/volume/lib/libjffi-",
            "ok container probably",
            "ok host boot id " + bootId,
            "ok rendezvous folder /run/ringway can be listed",
            "ok TCP timestamps on",
            "ok socket diag",
            "ok stats folder",
            "ok peer 10.0.0.1 is in this network namespace")
        .endsWith("status 0");
    assertThat(node.rendezvous).isEmptyDirectory();
  }

  @Test
  void withoutAFolderItGivesTheMountAndNamesBothPlacesForAPeer() throws IOException {
    assertThat(doctor(false, "--peer=" + Node.CLIENT))
        .containsPattern("WARN rendezvous folder none at .* mount one folder at /run/ringway")
        .contains("WARN peer 10.0.0.2 is on another host, or in another network namespace")
        .endsWith("status 0");
  }

  @Test
  void aNamedFolderMustExist() throws IOException {
    assertThat(doctor(false, "-Dringway.rendezvous.dir=/run/other"))
        .containsPattern("FAIL rendezvous folder .*/run/other is not a folder. Mount one")
        .endsWith("status 1");
  }

  @Test
  void aFolderThatIsOpenToAllMustBeNamed() throws IOException {
    Command.run("chmod", "1777", node.rendezvous.toString());

    assertThat(doctor(true))
        .containsPattern("FAIL rendezvous folder .*set ringway.rendezvous.dir=/run/ringway");
    assertThat(doctor(true, "-Dringway.rendezvous.dir=/run/ringway")).endsWith("status 0");
  }

  @Test
  void rootsFolderTakesNoSocketAndMayNotEvenBeListed() throws IOException {
    Command.run("chown", "0", node.rendezvous.toString());
    assertThat(doctor(true))
        .containsPattern("FAIL rendezvous folder cannot make a socket .* to uid " + Node.UID);

    Command.run("chmod", "700", node.rendezvous.toString());
    assertThat(doctor(true)).contains("FAIL rendezvous folder cannot list /run/ringway");
  }

  @Test
  void timestampsThatAreOffComeWithTheirSysctl() throws IOException {
    node.serverNetwork.run("sh", "-c", "echo 0 >/proc/sys/net/ipv4/tcp_timestamps");

    assertThat(doctor(true))
        .containsPattern("FAIL TCP timestamps off.*net.ipv4.tcp_timestamps=1")
        .endsWith("status 1");
  }

  @Test
  void nobodyIsToldToRunAsAnotherUser() throws IOException {
    uid = 65_534;

    assertThat(doctor(false)).containsPattern("WARN user uid 65534 .*runAsUser");
  }

  @Test
  void aClientIsPlacedOnThisHostOnlyWhileItLives() throws Exception {
    Jvm server = node.contain(Node.accelerated(), node.serverNetwork, true);
    try (Pair pair =
        Node.talk(server, node.contain(Node.accelerated(), node.clientNetwork, true))) {
      assertThat(doctor(true, "--peer=" + Node.CLIENT))
          .contains("ok peer 10.0.0.2 is in use in another network namespace of this host");

      ProcessHandle jvm =
          ProcessHandle.of(pair.client().pid()).orElseThrow().children().toList().get(0);
      jvm.destroyForcibly();
      pair.client().awaitExit();
      assertThat(node.rendezvous).isNotEmptyDirectory();
      assertThat(doctor(true, "--peer=" + Node.CLIENT)).contains("WARN peer");
    }
  }

  @Test
  void aLibraryBesideTheJarIsPassedOverIfItIsAnotherUsersOrDiffers() throws IOException {
    Path library = Node.libraryIn(node.volume);
    String advice = "FAIL native calls .*/run/absent is unusable.* lib folder whole";
    Command.run("chown", "10002", library.toString());
    assertThat(doctor(false)).containsPattern(advice);

    Command.run("chown", "0", library.toString());
    byte[] bytes = Files.readAllBytes(library);
    bytes[bytes.length - 1]++;
    Files.write(library, bytes);
    assertThat(doctor(false)).containsPattern(advice);
  }

  @Test
  void aLibraryOnANoexecMountGivesWayToTheTempFolder() throws IOException {
    String script =
        "mount --bind -o noexec \"$0\" \"$0\" && exec sh \"$0/bin/ringway\" doctor \"$@\"";

    assertThat(
            node.serverNetwork.run(
                "unshare",
                "--mount",
                "env",
                "JAVA_HOME=" + Jdk.first().home(),
                "sh",
                "-c",
                script,
                node.volume.toString(),
                "-Dringway.stats=off",
                "-Djava.io.tmpdir=" + folder))
        .contains("loaded through the temp folder " + folder);
  }

  /** Its lines with single spaces, and then its status. */
  private String doctor(boolean withFolder, String... options) throws IOException {
    List<String> command = new ArrayList<>(node.container(node.serverNetwork, withFolder));
    command.addAll(List.of("setpriv", "--reuid=" + uid, "--regid=" + uid, "--clear-groups"));
    command.addAll(List.of("env", "JAVA_HOME=" + Jdk.first().home()));
    command.add("JAVA_TOOL_OPTIONS=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC" + agent);
    command.addAll(List.of("sh", "-c", "sh \"$@\"; echo status $?", "sh"));
    command.addAll(List.of("/run/volume/bin/ringway", "doctor", "-Djava.io.tmpdir=/run/absent"));
    command.addAll(List.of(options));
    return Command.run(command).replaceAll(" +", " ");
  }
}
