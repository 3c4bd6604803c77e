package io.ringway.internal.doctor;

import io.ringway.internal.jdk.JdkInternals;
import io.ringway.internal.os.ControlListener;
import io.ringway.internal.os.ControlSocket;
import io.ringway.internal.os.Linux;
import io.ringway.internal.spi.Finding;
import io.ringway.internal.stats.Text;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.channels.spi.SelectorProvider;
import java.util.List;
import java.util.UUID;

/** Tries, on a loopback connection of its own, the two ways in which containers identify one. */
final class KernelTrials {
  private static final String TIMESTAMPS = "TCP timestamps";
  private static final String DIAG = "socket diag";
  private static final int CONNECT_MILLIS = 2000;

  private KernelTrials() {}

  static List<Finding> run(Linux linux, boolean hasFolder) {
    try {
      SelectorProvider jdk = JdkInternals.newDefaultProvider();
      try (ServerSocketChannel listener = jdk.openServerSocketChannel();
          SocketChannel client = jdk.openSocketChannel()) {
        listener.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        client.socket().connect(listener.getLocalAddress(), CONNECT_MILLIS);
        return List.of(timestamps(linux, client, hasFolder), diag(linux, client));
      }
    } catch (IOException | IllegalStateException e) {
      return List.of(
          Finding.warning(
              "loopback",
              "TCP timestamps and socket diag were not tried: " + e.getMessage(),
              "Bring lo up, and let it carry TCP, to have them checked."));
    }
  }

  private static Finding timestamps(Linux linux, SocketChannel client, boolean hasFolder) {
    int fd = JdkInternals.descriptorOf(client);
    if (linux.countsIfEstablishedWithTimestamps(fd) != null && linux.timestampNow(fd).isPresent()) {
      return Finding.ok(TIMESTAMPS, "on");
    }
    boolean off = Surroundings.kernelValue("net/ipv4/tcp_timestamps").equals("0");
    return new Finding(
        hasFolder ? Finding.Level.FAIL : Finding.Level.WARN,
        TIMESTAMPS,
        (off ? "off" : "this kernel does not report them with a connection's byte counts")
            + ", so TCP to other network namespaces stays on the kernel",
        off
            ? "Set the sysctl net.ipv4.tcp_timestamps=1 in both containers."
            : "Use Linux 4.19 or later.");
  }

  private static Finding diag(Linux linux, SocketChannel client) throws IOException {
    InetSocketAddress local = (InetSocketAddress) client.getLocalAddress();
    InetSocketAddress remote = (InetSocketAddress) client.getRemoteAddress();
    if (!linux.isAccepted(local, remote)) {
      return noProof("tcp_diag does not answer");
    }
    String name = "ringway/doctor/" + UUID.randomUUID();
    try (ControlListener listener = linux.listen(name);
        ControlSocket prover = linux.connect(name);
        ControlSocket checker = listener == null ? null : listener.accept()) {
      if (prover == null || checker == null) {
        return noProof("a Unix socket cannot reach its own listener");
      }
      int proof = linux.proveHolding(JdkInternals.descriptorOf(client), prover);
      try {
        return linux.isProofOf(proof, checker, local, remote)
            ? Finding.ok(DIAG, "tcp_diag and unix_diag answer")
            : noProof("unix_diag does not answer, or /proc/self/fdinfo is hidden");
      } finally {
        linux.close(proof);
      }
    } catch (IOException e) {
      return noProof(Text.cause(e));
    }
  }

  private static Finding noProof(String cause) {
    return Finding.warning(
        DIAG,
        cause + ", so containers that share a network namespace, as in a pod, stay on the kernel",
        "Run modprobe -a tcp_diag unix_diag on the host, mount /proc, and allow AF_NETLINK.");
  }
}
