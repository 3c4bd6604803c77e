package io.ringway.internal.tcp;

import static java.nio.channels.SelectionKey.OP_READ;
import static java.nio.channels.SelectionKey.OP_WRITE;

import io.ringway.internal.spi.Link;
import io.ringway.internal.spi.QuickReader;
import io.ringway.internal.waiting.Arm;
import io.ringway.internal.waiting.Watch;
import org.jspecify.annotations.Nullable;

/** Reports each direction of a stream from the moment that it has switched. */
record StreamWatch(
    Inbound inbound, Outbound outbound, Link link, @Nullable QuickReader reader, Arm arm)
    implements Watch {
  @Override
  public int opsOffKernel() {
    return opsWatched() | (inbound.isEndWithheld() ? OP_READ : 0);
  }

  @Override
  public int opsWatched() {
    return (inbound.isOnLink() ? OP_READ : 0) | (outbound.isOnLink() ? OP_WRITE : 0);
  }

  @Override
  public int poll(int ops) {
    int ready = 0;
    if ((ops & OP_READ) != 0 && (isReadable() || inbound.isShut())) {
      ready = OP_READ;
    }
    if ((ops & OP_WRITE) != 0 && (link.isReady(OP_WRITE) || outbound.isShut())) {
      ready |= OP_WRITE;
    }
    return ready;
  }

  @Override
  public void arm(int ops) {
    arm.armFor(ops);
  }

  private boolean isReadable() {
    return reader != null ? reader.isReadable() : link.isReady(OP_READ);
  }

  @Override
  public void close() {
    arm.close();
    link.release();
  }
}
