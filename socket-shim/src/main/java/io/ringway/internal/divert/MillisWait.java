package io.ringway.internal.divert;

import io.ringway.internal.descriptor.Descriptors;
import io.ringway.internal.descriptor.KernelWait;
import io.ringway.internal.jdk.JdkInternals;
import io.ringway.internal.waiting.Wait;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.util.concurrent.TimeUnit;

/** An {@code epoll_wait} that counts milliseconds, as both the JDK and Netty have. */
record MillisWait(int epoll, long events, int capacity, MethodHandle call) implements KernelWait {
  private static final int NO_TIMEOUT = -1;

  static int await(int epoll, long events, int capacity, int millis, MethodHandle call)
      throws IOException {
    long nanos = millis < 0 ? Wait.FOREVER : TimeUnit.MILLISECONDS.toNanos(millis);
    KernelWait kernel = new MillisWait(epoll, events, capacity, call);
    return Descriptors.of(epoll).epollSet().await(events, capacity, nanos, kernel);
  }

  @Override
  public int await(long nanos) throws IOException {
    int millis =
        nanos == Wait.FOREVER ? NO_TIMEOUT : nanos == 0 ? 0 : (int) Wait.selectorMillis(nanos);
    try {
      return (int) call.invokeExact(epoll, events, capacity, millis);
    } catch (Throwable e) {
      throw JdkInternals.asIoFailure(e);
    }
  }
}
