package io.ringway.internal.doctor;

import io.ringway.internal.os.Linux;
import io.ringway.internal.service.RendezvousFolder;
import io.ringway.internal.spi.Finding;
import io.ringway.internal.stats.Text;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * Says where an address is, and sends it nothing. Routes cannot tell: an overlay network puts other
 * hosts on a container's own subnet.
 */
final class PeerPlace {
  private static final String CHECK = "peer";

  private PeerPlace() {}

  static Finding find(Linux linux, @Nullable RendezvousFolder folder, String name) {
    InetAddress address;
    try {
      address = InetAddress.getByName(name);
      if (address.isLoopbackAddress() || NetworkInterface.getByInetAddress(address) != null) {
        return Finding.ok(CHECK, name + " is in this network namespace, and needs no folder");
      }
    } catch (IOException e) {
      return Finding.failure(CHECK, Text.cause(e), "Give --peer an IP address or a known name.");
    }
    if (folder != null && isShown(linux, folder.path(), address)) {
      return Finding.ok(
          CHECK,
          name + " is in use in another network namespace of this host, which shares the folder");
    }
    return Finding.warning(
        CHECK,
        name
            + " is on another host, or in another network namespace of this one"
            + (folder == null ? "" : " from which no client has come to the folder"),
        "Run the doctor there: the same boot id means the same host. If so, "
            + ContainerChecks.MOUNT
            + ". If not, list its network in ringway.fabric.networks.");
  }

  /** A client's socket is named for its address, and answers only on the host that made it. */
  private static boolean isShown(Linux linux, Path folder, InetAddress address) {
    String names = HexFormat.of().formatHex(address.getAddress()) + "-*";
    try (DirectoryStream<Path> sockets = Files.newDirectoryStream(folder, names)) {
      for (Path socket : sockets) {
        if (answers(linux, socket)) {
          return true;
        }
      }
      return false;
    } catch (IOException | DirectoryIteratorException reportedWithTheFolder) {
      return false;
    }
  }

  private static boolean answers(Linux linux, Path socket) {
    try {
      linux.connectTo(socket).close();
      return true;
    } catch (IOException leftByACrash) {
      return false;
    }
  }
}
