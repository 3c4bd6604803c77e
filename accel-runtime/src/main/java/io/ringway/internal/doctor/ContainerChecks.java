package io.ringway.internal.doctor;

import io.ringway.internal.config.Settings;
import io.ringway.internal.os.Linux;
import io.ringway.internal.service.RendezvousFolder;
import io.ringway.internal.spi.Finding;
import io.ringway.internal.stats.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The doctor's checks of what a meeting between containers needs. */
final class ContainerChecks {
  static final String MOUNT =
      "mount one folder at "
          + RendezvousFolder.DEFAULT
          + " in both, or name it in ringway.rendezvous.dir";

  private static final String FOLDER = "rendezvous folder";

  /** The launcher's --peer. */
  private static final String PEER_PROPERTY = "io.ringway.doctor.peer";

  private ContainerChecks() {}

  static List<Finding> run(Settings settings) {
    String sign = Surroundings.signOfContainer();
    List<Finding> findings = new ArrayList<>();
    findings.add(
        Finding.ok("container", sign == null ? "no sign of one" : "probably, since " + sign));
    findings.add(
        Finding.ok(
            "host",
            "boot id " + Surroundings.bootId() + ", namespace " + Surroundings.namespace("net")));
    Linux linux;
    try {
      linux = Linux.load();
    } catch (IOException reportedWithTheHost) {
      return findings;
    }
    RendezvousFolder folder = RendezvousFolder.find(settings);
    findings.add(folder == null ? noFolder(sign) : tryFolder(linux, folder));
    if (folder != null || sign != null) {
      findings.addAll(KernelTrials.run(linux, folder != null));
    }
    String peer = System.getProperty(PEER_PROPERTY);
    if (peer != null) {
      findings.add(PeerPlace.find(linux, folder, peer));
    }
    return findings;
  }

  private static Finding noFolder(@Nullable String signOfContainer) {
    String found = "none at " + RendezvousFolder.DEFAULT;
    return signOfContainer == null
        ? Finding.ok(FOLDER, found + "; only peers in other network namespaces need one")
        : Finding.warning(
            FOLDER,
            found + ", so TCP to other network namespaces stays on the kernel",
            "For a container on this host, " + MOUNT + ".");
  }

  private static Finding tryFolder(Linux linux, RendezvousFolder folder) {
    Path path = folder.path();
    String obstacle = folder.obstacle();
    if (obstacle != null) {
      return Finding.failure(FOLDER, "refused", obstacle);
    }
    String permit = "give the folder to uid " + linux.uid() + " or one of its groups";
    if (path.toFile().list() == null) {
      return Finding.failure(FOLDER, "cannot list " + path, "To mend that, " + permit + ".");
    }
    // No process takes a name of this form for a peer's.
    Path trial = path.resolve("doctor-" + UUID.randomUUID());
    try {
      linux.listenAt(trial).close();
      Files.delete(trial);
      return Finding.ok(FOLDER, path + " can be listed, and takes a socket");
    } catch (IOException e) {
      return Finding.failure(
          FOLDER,
          "cannot make a socket in " + path + ", as a client must: " + Text.cause(e),
          "Mount it read-write, and "
              + permit
              + ", or chmod it to 1777 and name it in ringway.rendezvous.dir.");
    }
  }
}
