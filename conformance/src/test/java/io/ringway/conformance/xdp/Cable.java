package io.ringway.conformance.xdp;

import static io.ringway.conformance.harness.NetworkNamespace.VETH;

import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.NetworkNamespace;
import io.ringway.conformance.harness.Prerequisite;
import java.io.IOException;
import java.util.List;

/** Two namespaces and a veth pair. Ringway runs at the near end, and the kernel at the far one. */
record Cable(NetworkNamespace near, NetworkNamespace far) implements AutoCloseable {
  static final String NEAR = "10.77.0.1";
  static final String FAR = "10.77.0.2";
  static final String FAR_SECOND = "10.77.0.3";
  static final String NEAR_V6 = "fd77::1";
  static final String FAR_V6 = "fd77::2";

  static Cable lay(int queues) throws IOException {
    Prerequisite.run(
        "CAP_BPF, CAP_NET_ADMIN and CAP_NET_RAW",
        "setpriv",
        "--inh-caps=+bpf,+net_admin,+net_raw",
        "true");
    Cable cable = new Cable(NetworkNamespace.create(), NetworkNamespace.create());
    try {
      cable.near.connect(NEAR + "/24", cable.far, FAR + "/24", queues);
      cable.far.run("ip", "address", "add", FAR_SECOND + "/24", "dev", VETH);
      cable.near.run("ip", "address", "add", NEAR_V6 + "/64", "dev", VETH, "nodad");
      cable.far.run("ip", "address", "add", FAR_V6 + "/64", "dev", VETH, "nodad");
      return cable;
    } catch (IOException e) {
      cable.close();
      throw e;
    }
  }

  Jvm ringway(Jdk jdk) {
    return Jvm.on(jdk).in(near).ringway().set("xdp.interfaces", VETH);
  }

  Child startKernelPeer() throws IOException {
    return Jvm.on(Jdk.first()).in(far).start(Host.class);
  }

  /** One of the kernel's UDP counters at the near end, such as InDatagrams. */
  long kernelCount(String name) throws IOException {
    return kernelCount(near, name);
  }

  long farKernelCount(String name) throws IOException {
    return kernelCount(far, name);
  }

  private static long kernelCount(NetworkNamespace end, String name) throws IOException {
    List<List<String>> lines =
        end.run("grep", "^Udp:", "/proc/net/snmp").lines().map(Cable::words).toList();
    return Long.parseLong(lines.get(1).get(lines.get(0).indexOf(name)));
  }

  boolean hasProgram() throws IOException {
    return near.run("ip", "link", "show", VETH).contains("prog/xdp");
  }

  private static List<String> words(String line) {
    return List.of(line.split(" "));
  }

  @Override
  public void close() throws IOException {
    try (near) {
      far.close();
    }
  }
}
