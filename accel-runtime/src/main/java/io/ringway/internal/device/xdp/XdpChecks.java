package io.ringway.internal.device.xdp;

import io.ringway.internal.config.Setting;
import io.ringway.internal.config.Settings;
import io.ringway.internal.device.xdp.bpf.Umem;
import io.ringway.internal.os.Network.Nic;
import io.ringway.internal.spi.Finding;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The doctor's checks of each configured interface. They attach nothing. */
public final class XdpChecks {
  private interface Check {
    String run() throws XdpRefusal, IOException;
  }

  private final List<Finding> findings = new ArrayList<>();
  private final Settings settings;

  /** One limit covers all interfaces. */
  private long lockedBytes;

  private XdpChecks(Settings settings) {
    this.settings = settings;
  }

  public static List<Finding> run(Settings settings) {
    List<String> names = settings.get(Setting.XDP_INTERFACES);
    if (names.isEmpty()) {
      return List.of(Finding.ok("xdp", "off, as " + Setting.XDP_INTERFACES + " is unset"));
    }
    XdpChecks checks = new XdpChecks(settings);
    checks.check("xdp capabilities", Preflight::capabilities);
    for (String name : names) {
      checks.check("xdp " + name, () -> checks.checkInterface(name));
    }
    return checks.findings;
  }

  private String checkInterface(String name) throws XdpRefusal, IOException {
    Nic nic = Preflight.find(name);
    lockedBytes += Umem.bytes(nic.queues(), settings.get(Setting.XDP_DEPTH));
    if (!nic.isUp()) {
      String fix = "Bring it up: ip link set " + name + " up.";
      findings.add(Finding.warning("xdp " + name + " link", "it is down", fix));
    }
    check("xdp " + name + " MTU", () -> Preflight.mtu(nic));
    check("xdp " + name + " memlock", () -> Preflight.lockedMemory(lockedBytes));
    check("xdp " + name + " busy", () -> Preflight.vacancy(nic));
    check("xdp " + name + " VLAN", () -> Preflight.vlanTags(nic, settings));
    return "Ethernet, " + Text.count(nic.queues(), "queue");
  }

  private void check(String name, Check check) {
    int place = findings.size();
    Finding finding;
    try {
      finding = Finding.ok(name, check.run());
    } catch (XdpRefusal e) {
      finding = Finding.failure(name, String.valueOf(e.getMessage()), e.reason.advice());
    } catch (IOException e) {
      finding = Finding.failure(name, Text.cause(e), Reason.NATIVE_UNAVAILABLE.advice());
    }
    findings.add(place, finding);
  }
}
