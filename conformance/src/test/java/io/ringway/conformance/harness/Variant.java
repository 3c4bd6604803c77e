package io.ringway.conformance.harness;

/** The providers and paths that one and the same suite runs on. */
public enum Variant {
  /** The JDK's own provider, which proves the test. */
  JDK,
  /** Ringway, with every connection left on the kernel. */
  KERNEL,
  STRIDING,
  REGULAR;

  private static final String PROPERTY = "conformance.variant";

  /** In a child JVM, the variant that it was started as. */
  public static Variant current() {
    return valueOf(System.getProperty(PROPERTY, JDK.name()));
  }

  public Jvm on(Jdk jdk) {
    Jvm jvm = Jvm.on(jdk).option("-D" + PROPERTY + "=" + name());
    return switch (this) {
      case JDK -> jvm;
      case KERNEL -> jvm.ringway().set("upgrade", "off");
      case STRIDING -> jvm.ringway().set("upgrade", "eager").set("rq", "striding");
      case REGULAR -> jvm.ringway().set("upgrade", "eager").set("rq", "regular");
    };
  }

  public boolean usesRings() {
    return this == STRIDING || this == REGULAR;
  }
}
