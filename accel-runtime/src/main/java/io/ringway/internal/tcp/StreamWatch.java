package io.ringway.internal.tcp;

import static java.nio.channels.SelectionKey.OP_READ;
import static java.nio.channels.SelectionKey.OP_WRITE;

import io.ringway.internal.spi.Link;
import io.ringway.internal.spi.QuickReader;
import io.ringway.internal.spi.QuickWriter;
import io.ringway.internal.waiting.Arm;
import io.ringway.internal.waiting.Watch;
import org.jspecify.annotations.Nullable;

/**
 * Reports each direction of a stream while it is on the link. It also watches the link of an input
 * that is on the kernel, so that no select misses the first bytes after a switch.
 */
record StreamWatch(
    Inbound inbound,
    Outbound outbound,
    Link link,
    @Nullable QuickReader reader,
    @Nullable QuickWriter writer,
    Arm arm)
    implements Watch {
  @Override
  public int opsOffKernel() {
    return opsOnLink() | (inbound.isEndWithheld() ? OP_READ | OP_END : 0);
  }

  @Override
  public int opsWatched() {
    return opsOnLink() | (reader != null ? OP_READ : 0);
  }

  private int opsOnLink() {
    return (inbound.isOnLink() ? OP_READ | OP_END : 0) | (outbound.isOnLink() ? OP_WRITE : 0);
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
    if ((ops & OP_END) != 0 && (link.isReady(OP_END) || inbound.isShut())) {
      ready |= OP_END;
    }
    return ready;
  }

  @Override
  public void arm(int ops) {
    arm.armFor(ops);
  }

  @Override
  public void prefetch() {
    if (reader != null && writer != null) {
      reader.prefetch();
      writer.prefetch();
      inbound.prefetch();
      outbound.prefetch();
    }
  }

  private boolean isReadable() {
    if (reader == null) {
      return link.isReady(OP_READ) && (!Inbound.isStretchUsedUp(link) || followSender());
    }
    return reader.isReadable() && (isInputHere(reader) || moveInput(reader));
  }

  /** Returns false, since the input is then on the kernel, or in the hands of a read. */
  private boolean followSender() {
    inbound.requestChores();
    inbound.finishChores();
    return false;
  }

  private boolean isInputHere(QuickReader lane) {
    return inbound.isOnLink() && !(lane.hasSenderLeft() && Inbound.isStretchUsedUp(link));
  }

  /** The link's news is about a switch. An input that moves has its selectors look at it again. */
  private boolean moveInput(QuickReader lane) {
    inbound.requestChores();
    inbound.finishChores();
    return lane.isReadable() && isInputHere(lane);
  }

  @Override
  public void close() {
    arm.close();
    link.release();
  }
}
