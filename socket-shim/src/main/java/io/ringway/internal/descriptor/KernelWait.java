package io.ringway.internal.descriptor;

import java.io.IOException;

/** The program's own {@code epoll_wait}, with its array of events. */
public interface KernelWait {
  /** Returns the count of events or a negative code. It takes 0, and {@link Wait#FOREVER}. */
  int await(long timeoutNanos) throws IOException;
}
