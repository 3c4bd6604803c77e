package io.ringway.conformance.harness;

/** How much work tests do: the {@code slow} profile asks for more. */
public final class Effort {
  static final String PROPERTY = "conformance.slow";

  private Effort() {}

  public static boolean full() {
    return Boolean.getBoolean(PROPERTY);
  }

  public static int times(int quick, int full) {
    return full() ? full : quick;
  }
}
