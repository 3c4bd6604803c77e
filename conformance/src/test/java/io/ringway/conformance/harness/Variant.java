package io.ringway.conformance.harness;

import java.net.InetAddress;
import java.net.InetSocketAddress;

/** The providers and paths that one and the same suite runs on. */
public enum Variant {
  /** The JDK's own provider, which proves the test. */
  JDK,
  /** Ringway, with every connection left on the kernel. */
  KERNEL,
  STRIDING,
  REGULAR,
  /** UCX, in a JVM that {@link FabricHosts} has placed and routed. */
  FABRIC,
  /** UCX, between a JVM on the near host and the {@link FarJvm} on the far one. */
  TWO_HOSTS;

  private static final String PROPERTY = "conformance.variant";

  /** In a child JVM, the variant that it was started as. */
  public static Variant current() {
    return valueOf(System.getProperty(PROPERTY, JDK.name()));
  }

  public Jvm on(Jdk jdk) {
    Jvm jvm = Jvm.on(jdk).option("-D" + PROPERTY + "=" + name());
    return switch (this) {
      case JDK -> jvm;
      case FABRIC, TWO_HOSTS -> jvm.ringway().set("upgrade", "eager");
      case KERNEL -> jvm.ringway().set("upgrade", "off");
      case STRIDING -> jvm.ringway().set("upgrade", "eager").set("rq", "striding");
      case REGULAR -> jvm.ringway().set("upgrade", "eager").set("rq", "regular");
    };
  }

  /** A JVM that has Ringway, but whose default provider stays the JDK's. */
  public Jvm besideTheJdk(Jdk jdk) {
    return Jvm.on(jdk).option("-D" + PROPERTY + "=" + name()).ringwayOnClassPath();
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
    return this == STRIDING || this == REGULAR;
  }
}
