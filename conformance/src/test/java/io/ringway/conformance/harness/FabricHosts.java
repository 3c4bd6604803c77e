package io.ringway.conformance.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** Two network namespaces on one cable, and the settings that put UCX's TCP transport on it. */
public final class FabricHosts implements AutoCloseable {
  public static final String NEAR = "10.0.0.1";
  public static final String FAR = "10.0.0.2";

  /** After {@link #routeThroughFar}: where a JVM in the near namespace listens for itself. */
  public static final String HAIRPIN = "10.9.0.1";

  private final List<Path> secrets = new ArrayList<>();
  private final Path secret;
  private final NetworkNamespace near;
  private final NetworkNamespace far;

  public FabricHosts() throws IOException {
    Prerequisite.run("UCX (libucx0)", "sh", "-c", "/sbin/ldconfig -p | grep -q libucp.so.0");
    near = NetworkNamespace.create();
    far = NetworkNamespace.create();
    secret = newSecret();
    near.connect(NEAR + "/24", far, FAR + "/24");
  }

  public NetworkNamespace near() {
    return near;
  }

  public NetworkNamespace far() {
    return far;
  }

  public Jvm onNear(Jvm jvm) {
    return withFabric(jvm.in(near));
  }

  public Jvm onFar(Jvm jvm) {
    return withFabric(jvm.in(far));
  }

  /** A temporary file is its owner's alone. */
  public Path newSecret() throws IOException {
    Path file = Files.createTempFile("ringway-secret-", "");
    secrets.add(file);
    return Files.writeString(file, UUID.randomUUID().toString());
  }

  /** Pacing and a small window hold packets for a timer, so a call's bytes would arrive late. */
  public void deliverAtOnce() throws IOException {
    for (NetworkNamespace host : List.of(near, far)) {
      host.run(
          "sh",
          "-ec",
          """
          echo reno >/proc/sys/net/ipv4/tcp_congestion_control
          ip route replace 10.0.0.0/24 dev %s initcwnd 500 quickack 1
          """
              .formatted(NetworkNamespace.VETH));
    }
  }

  /**
   * For suites that hold both ends of a connection in one JVM. Every packet that the near namespace
   * sends to itself, UCX's too, then crosses the cable, and the far one sends it back. No interface
   * has {@link #HAIRPIN} or its client's address, so each end takes the other for another host.
   */
  public void routeThroughFar() throws IOException {
    String route = " via " + FAR + " src 10.9.0.2 table 100 initcwnd 500 quickack 1";
    near.run(
        "sh",
        "-ec",
        """
        cd /proc/sys/net/ipv4
        echo reno >tcp_congestion_control
        echo 1 >conf/all/accept_local
        for each in conf/*/rp_filter; do echo 0 >$each; done
        ip route add local 10.9.0.0/24 dev lo
        ip rule add pref 100 lookup local
        ip rule del pref 0
        ip route add 10.9.0.0/24 %1$s
        ip route add %2$s %1$s
        ip rule add pref 10 iif lo lookup 100
        """
            .formatted(route, NEAR));
    far.run(
        "sh",
        "-ec",
        """
        cd /proc/sys/net/ipv4
        echo 1 >ip_forward
        for each in conf/*/send_redirects conf/*/rp_filter; do echo 0 >$each; done
        ip route add 10.9.0.0/24 via %s
        """
            .formatted(NEAR));
  }

  private Jvm withFabric(Jvm jvm) {
    return jvm.set("fabric.networks", "10.0.0.0/8")
        .set("fabric.secret-file", secret)
        .set("fabric.transports", "tcp")
        .environment("UCX_NET_DEVICES", NetworkNamespace.VETH);
  }

  @Override
  public void close() throws IOException {
    try (near;
        far) {
      for (Path file : secrets) {
        Files.delete(file);
      }
    }
  }
}
