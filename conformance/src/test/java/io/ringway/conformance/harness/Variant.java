package io.ringway.conformance.harness;

import static java.net.StandardSocketOptions.SO_RCVBUF;
import static java.net.StandardSocketOptions.SO_SNDBUF;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.NetworkChannel;
import java.util.Optional;

/** The providers and paths that one and the same suite runs on. */
public enum Variant {
  /** The JDK's own provider, which proves the test. */
  JDK,
  /** Ringway, with every connection left on the kernel. */
  KERNEL,
  STRIDING,
  REGULAR,
  /** Small socket buffers, and a striding ring that one write can fill. */
  SMALL_BUFFERS,
  /** UCX, in a JVM that {@link FabricHosts} has placed and routed. */
  FABRIC,
  /** UCX, between a JVM on the near host and the {@link FarJvm} on the far one. */
  TWO_HOSTS;

  private static final String PROPERTY = "conformance.variant";
  private static final int SMALL_BUFFER_BYTES = 8192;

  /** In a child JVM, the variant that it was started as. */
  public static Variant current() {
    return chosen().orElse(JDK);
  }

  /** The variant that the property names, by which a developer can narrow a run. */
  public static Optional<Variant> chosen() {
    return Optional.ofNullable(System.getProperty(PROPERTY)).map(Variant::valueOf);
  }

  public Jvm on(Jdk jdk) {
    return this == JDK ? configured(jdk) : configured(jdk).ringway();
  }

  /** As {@link #on}, but switched on by the agent. */
  public Jvm withAgentOn(Jdk jdk) {
    return this == JDK ? configured(jdk) : configured(jdk).agent();
  }

  private Jvm configured(Jdk jdk) {
    Jvm jvm = Jvm.on(jdk).option("-D" + PROPERTY + "=" + name());
    return switch (this) {
      case JDK -> jvm;
      case FABRIC, TWO_HOSTS -> jvm.set("upgrade", "eager");
      case KERNEL -> jvm.set("upgrade", "off");
      case STRIDING -> jvm.set("upgrade", "eager").set("rq", "striding");
      case REGULAR -> jvm.set("upgrade", "eager").set("rq", "regular");
      case SMALL_BUFFERS -> withSmallRings(jvm.set("upgrade", "eager"));
    };
  }

  /** A JVM that has Ringway, but whose default provider stays the JDK's. */
  public Jvm besideTheJdk(Jdk jdk) {
    Jvm jvm = Jvm.on(jdk).option("-D" + PROPERTY + "=" + name()).ringwayOnClassPath();
    return switch (this) {
      case STRIDING, REGULAR -> jvm.set("rq", ringName());
      case SMALL_BUFFERS -> withSmallRings(jvm);
      default -> jvm;
    };
  }

  private static Jvm withSmallRings(Jvm jvm) {
    return jvm.set("rq.stride.count", 8)
        .set("rq.depth", 4)
        .set("cq.depth", 8)
        .set("backlog.size", "64k");
  }

  /** Gives a channel this variant's buffers. TCP fixes its window as it connects, so come early. */
  public <C extends NetworkChannel> C sized(C channel) throws IOException {
    if (this == SMALL_BUFFERS) {
      channel.setOption(SO_RCVBUF, SMALL_BUFFER_BYTES);
      if (channel.supportedOptions().contains(SO_SNDBUF)) {
        channel.setOption(SO_SNDBUF, SMALL_BUFFER_BYTES);
      }
    }
    return channel;
  }

  /** What the stats call this variant's same-host rings. */
  public String ringName() {
    return this == REGULAR ? "regular" : "striding";
  }

  /** Where a listener must be for connections from its own JVM to take this variant's path. */
  public InetAddress host() {
    return this == FABRIC
        ? new InetSocketAddress(FabricHosts.HAIRPIN, 0).getAddress()
        : InetAddress.getLoopbackAddress();
  }

  /** Where a listener that {@link Held#far} opens must be. */
  public InetAddress farHost() {
    return this == TWO_HOSTS ? new InetSocketAddress(FabricHosts.FAR, 0).getAddress() : host();
  }

  public boolean usesFabric() {
    return this == FABRIC || this == TWO_HOSTS;
  }

  public boolean usesRings() {
    return this == STRIDING || this == REGULAR || this == SMALL_BUFFERS;
  }
}
