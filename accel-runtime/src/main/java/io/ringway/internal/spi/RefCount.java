package io.ringway.internal.spi;

import java.util.concurrent.atomic.AtomicInteger;

/** Counts the users of a mapping, starting at one. Once it reaches zero it stays there. */
public final class RefCount {
  private final AtomicInteger count = new AtomicInteger(1);

  public boolean retain() {
    int users = count.get();
    while (users > 0 && !count.compareAndSet(users, users + 1)) {
      users = count.get();
    }
    return users > 0;
  }

  public boolean isReleased() {
    return count.get() == 0;
  }

  /** Returns whether this was the last user. */
  public boolean release() {
    return count.decrementAndGet() == 0;
  }
}
