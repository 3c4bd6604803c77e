package io.ringway.internal.os.jnr;

import java.nio.channels.ClosedChannelException;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * An owned descriptor. Once closed, its number may be another file's, so it is never used again.
 */
final class Descriptor {
  private final int number;
  private final AtomicBoolean closed = new AtomicBoolean();

  Descriptor(int number) {
    this.number = number;
  }

  int number() {
    return number;
  }

  boolean isOpen() {
    return !closed.get();
  }

  int requireOpen() throws ClosedChannelException {
    if (closed.get()) {
      throw new ClosedChannelException();
    }
    return number;
  }

  void close() {
    if (!closed.getAndSet(true)) {
      Native.C.close(number);
    }
  }
}
