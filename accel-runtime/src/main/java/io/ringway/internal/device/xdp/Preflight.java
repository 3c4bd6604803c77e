package io.ringway.internal.device.xdp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.ringway.internal.config.Setting;
import io.ringway.internal.config.Settings;
import io.ringway.internal.device.xdp.bpf.Umem;
import io.ringway.internal.os.Links;
import io.ringway.internal.os.Network;
import io.ringway.internal.os.Network.Nic;
import io.ringway.internal.os.XdpSockets;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * What can be known of an interface without touching it: attaching resets some NICs. Each check
 * returns what it found, or refuses.
 */
final class Preflight {
  private static final int CAP_NET_ADMIN = 12;
  private static final int CAP_NET_RAW = 13;
  private static final int CAP_IPC_LOCK = 14;
  private static final int CAP_SYS_ADMIN = 21;
  private static final int CAP_BPF = 39;
  private static final String EFFECTIVE = "CapEff:";

  private Preflight() {}

  static Nic find(String name) throws XdpRefusal, IOException {
    Nic nic = Network.load().find(name);
    if (nic == null) {
      throw new XdpRefusal(Reason.XDP_NO_INTERFACE, "there is no such interface");
    }
    if (nic.mac() == Network.UNKNOWN_MAC) {
      throw new XdpRefusal(Reason.XDP_NO_INTERFACE, "it is not an Ethernet interface");
    }
    return nic;
  }

  static String capabilities() throws XdpRefusal, IOException {
    List<String> missing = new ArrayList<>();
    if (!has(CAP_BPF) && !has(CAP_SYS_ADMIN)) {
      missing.add("CAP_BPF");
    }
    if (!has(CAP_NET_ADMIN)) {
      missing.add("CAP_NET_ADMIN");
    }
    if (!has(CAP_NET_RAW)) {
      missing.add("CAP_NET_RAW");
    }
    if (!missing.isEmpty()) {
      throw new XdpRefusal(
          Reason.XDP_NO_CAPABILITY, "the process lacks " + String.join(", ", missing));
    }
    return "may use BPF, NET_ADMIN and NET_RAW";
  }

  static String mtu(Nic nic) throws XdpRefusal {
    if (nic.mtu() > Umem.MAX_MTU) {
      throw new XdpRefusal(Reason.XDP_MTU, "its MTU is " + nic.mtu());
    }
    return Integer.toString(nic.mtu());
  }

  /** The limit covers all of a user's processes, so the kernel may still refuse later. */
  static String lockedMemory(long bytes) throws XdpRefusal, IOException {
    long limit = has(CAP_IPC_LOCK) ? Long.MAX_VALUE : XdpSockets.load().lockedMemoryLimit();
    if (bytes > limit) {
      throw new XdpRefusal(
          Reason.XDP_MEMLOCK,
          "it must lock " + Text.bytes((double) bytes) + " of " + Text.bytes((double) limit));
    }
    return "may lock " + Text.bytes((double) bytes);
  }

  static String vacancy(Nic nic) throws XdpRefusal {
    if (nic.hasProgram()) {
      throw new XdpRefusal(Reason.XDP_BUSY, "it already has an XDP program");
    }
    return "no XDP program is attached";
  }

  static String vlanTags(Nic nic, Settings settings) throws XdpRefusal, IOException {
    if (settings.get(Setting.XDP_UNTAGGED).contains(nic.name())) {
      return "no tag is offloaded, says " + Setting.XDP_UNTAGGED;
    }
    String cause = HiddenTags.causeOn(nic.index(), Links.load());
    if (cause != null) {
      throw new XdpRefusal(Reason.XDP_VLAN, cause);
    }
    return "tags stay in the frame";
  }

  private static boolean has(int capability) throws IOException {
    for (String line : Files.readAllLines(Path.of("/proc/self/status"), ISO_8859_1)) {
      if (line.startsWith(EFFECTIVE)) {
        long effective = Long.parseUnsignedLong(line.substring(EFFECTIVE.length()).strip(), 16);
        return (effective >>> capability & 1) != 0;
      }
    }
    return false;
  }
}
