package io.ringway.internal.transport;

import org.jspecify.annotations.Nullable;

/** Recognises virtual threads from code that is compiled for a JDK without them. */
public final class Threads {
  private static final @Nullable Class<?> VIRTUAL =
      Class.forName(Thread.class.getModule(), "java.lang.BaseVirtualThread");

  private Threads() {}

  public static boolean isCurrentVirtual() {
    return VIRTUAL != null && VIRTUAL.isInstance(Thread.currentThread());
  }
}
