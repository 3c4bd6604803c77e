package io.ringway.internal.jdk;

import static java.lang.invoke.MethodType.methodType;

import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.nio.channels.Selector;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Parks a virtual thread until one of the JDK's selectors has something to report. Before JDK 24,
 * {@code select} itself keeps the thread's carrier. But a selector is an epoll descriptor, and the
 * JDK can park a virtual thread on any descriptor.
 */
public final class SelectorParking {
  private static final int POLLIN = 1;

  /** Takes the selector, the nanoseconds and whether to park after all. */
  private static final @Nullable MethodHandle PARK =
      JdkInternals.<@Nullable MethodHandle>privileged(SelectorParking::find);

  private SelectorParking() {}

  public static boolean isAvailable() {
    return PARK != null;
  }

  /**
   * Sees only the interest that an earlier selection has applied. The selector must stay open
   * meanwhile. It may return early, as on an interrupt. A timeout of 0 is none.
   */
  public static void park(Selector jdkSelector, long timeoutNanos) throws IOException {
    try {
      if (PARK != null) {
        PARK.invokeExact(jdkSelector, timeoutNanos, (BooleanSupplier) jdkSelector::isOpen);
      }
    } catch (IOException | RuntimeException | Error e) {
      throw e;
    } catch (Throwable undeclared) {
      throw new IOException(undeclared);
    }
  }

  private static @Nullable MethodHandle find() {
    try {
      Class<?> epoll = Class.forName("sun.nio.ch.EPollSelectorImpl");
      Lookup inside = JdkInternals.lookupInside(epoll);
      MethodHandle descriptor =
          inside.findGetter(epoll, "epfd", int.class).asType(methodType(int.class, Selector.class));
      MethodHandle poll =
          inside.findStatic(
              Class.forName("sun.nio.ch.Poller"),
              "poll",
              methodType(void.class, int.class, int.class, long.class, BooleanSupplier.class));
      return MethodHandles.filterArguments(
          MethodHandles.insertArguments(poll, 1, POLLIN), 0, descriptor);
    } catch (ReflectiveOperationException | RuntimeException unknownJdk) {
      return null;
    }
  }
}
