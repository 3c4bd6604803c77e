package io.ringway.internal.jdk;

import java.lang.instrument.Instrumentation;
import org.jspecify.annotations.Nullable;

/** Keeps what the JVM gave to the agent, for the parts that change a class of the JDK's. */
public final class AgentHandle {
  private static volatile @Nullable Instrumentation instrumentation;

  private AgentHandle() {}

  public static void keep(Instrumentation given) {
    instrumentation = given;
  }

  /** Null unless the JVM was started with the agent. */
  public static @Nullable Instrumentation instrumentation() {
    return instrumentation;
  }
}
