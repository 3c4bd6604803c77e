package io.ringway.internal.jdk;

import org.jspecify.annotations.Nullable;

/** Recognises virtual threads from code that is compiled for a JDK without them. */
public final class VirtualThreads {
  private static final @Nullable Class<?> VIRTUAL =
      Class.forName(Thread.class.getModule(), "java.lang.BaseVirtualThread");

  private static final int FIRST_JDK_WITHOUT_PINNING = 24;

  private VirtualThreads() {}

  public static boolean isCurrentVirtual() {
    return VIRTUAL != null && VIRTUAL.isInstance(Thread.currentThread());
  }

  /**
   * Whether this thread would keep its carrier if it waited inside a monitor or a {@code select}. A
   * few such threads stop all the others, so none may wait there.
   */
  public static boolean pinsCarrier() {
    return isCurrentVirtual() && Runtime.version().feature() < FIRST_JDK_WITHOUT_PINNING;
  }
}
