package io.ringway.internal.device.ucx;

import io.ringway.internal.spi.Link;
import io.ringway.internal.spi.RefCount;
import io.ringway.internal.stats.DataPath;
import io.ringway.internal.waiting.Arm;
import io.ringway.internal.waiting.Doorbells;
import java.nio.ByteBuffer;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/** A {@link UcxLink} as its stream sees it. Calls take the fabric's lock, and drive the worker. */
final class LockedLink implements Link {
  private final Fabric fabric;
  private final UcxLink link;
  private final RefCount references = new RefCount();
  private boolean urgentInline;

  LockedLink(Fabric fabric, UcxLink link) {
    this.fabric = fabric;
    this.link = link;
  }

  @Override
  public DataPath path() {
    return DataPath.UCX;
  }

  @Override
  public void inviteSwitch() {
    locked(link.switches::invite);
  }

  @Override
  public boolean isSwitchInvited() {
    return link.isInvited();
  }

  @Override
  public void announceSwitch(long kernelBytes) {
    locked(() -> link.switches.announce(kernelBytes));
  }

  @Override
  public long announcedKernelBytes() {
    long announced = link.announced();
    return announced != UNDECIDED ? announced : current(link::announced);
  }

  @Override
  public void passSwitch() {
    locked(link.switches::pass);
  }

  @Override
  public boolean tryLeave() {
    fabric.enter();
    try {
      return link.tryLeave();
    } finally {
      fabric.leave();
    }
  }

  @Override
  public boolean hasSenderLeft() {
    return link.inbox.hasSenderLeft();
  }

  @Override
  public void followToKernel() {
    locked(link::followToKernel);
  }

  @Override
  public long beforeKernelRead() {
    return current(link.switches::beforeKernelRead);
  }

  @Override
  public void afterKernelRead() {
    locked(link.switches::afterKernelRead);
  }

  @Override
  public void holdPeerOnKernel(boolean held) {
    locked(() -> link.notice(Message.HOLD, held ? 1 : 0));
  }

  @Override
  public boolean isHeldByPeer() {
    return link.switches.isHeldByPeer();
  }

  @Override
  public void reportKernelLost() {
    locked(link.switches::reportKernelLost);
  }

  @Override
  public boolean isKernelLost() {
    return link.switches.isKernelLost();
  }

  @Override
  public boolean canKernelOvertakeAnnouncement() {
    return link.hasSentInvitation();
  }

  @Override
  public int read(ByteBuffer target) {
    fabric.enter();
    try {
      if (link.inbox.unreadBytes() == 0) {
        fabric.pollLocked();
      }
      return link.read(target);
    } finally {
      fabric.leave();
    }
  }

  @Override
  public int write(ByteBuffer source) {
    fabric.enter();
    try {
      fabric.catchUp();
      int code = link.writeCode();
      if (code != 0 || link.isFrozen()) {
        return code;
      }
      int taken = link.outbox.write(source);
      link.flush();
      return taken;
    } finally {
      fabric.leave();
    }
  }

  @Override
  public long write(ByteBuffer[] sources, int offset, int count) {
    if (count == 1) {
      return write(sources[offset]);
    }
    fabric.enter();
    try {
      fabric.catchUp();
      int code = link.writeCode();
      if (code != 0 || link.isFrozen()) {
        return code;
      }
      long taken = 0;
      for (int i = offset; i < offset + count; i++) {
        taken += link.outbox.gather(sources[i]);
        if (sources[i].hasRemaining()) {
          break;
        }
      }
      link.flush();
      return taken;
    } finally {
      fabric.leave();
    }
  }

  @Override
  public boolean isReady(int op) {
    if (!link.readiness.has(op)) {
      fabric.poll();
    }
    return link.readiness.has(op);
  }

  @Override
  public long unreadBytes() {
    return current(link.inbox::unreadBytes);
  }

  @Override
  public long undeliveredBytes() {
    return current(link.outbox::undeliveredBytes);
  }

  @Override
  public void setUrgentInline(boolean inline) {
    locked(
        () -> {
          if (inline != urgentInline) {
            urgentInline = inline;
            link.notice(Message.URGENT_INLINE, inline ? 1 : 0);
          }
        });
  }

  @Override
  public boolean isUrgentInlineAtPeer() {
    locked(fabric::catchUp);
    return link.isUrgentInlineAtPeer();
  }

  @Override
  public void shutdownOutput() {
    locked(() -> link.outbox.end(ENDED));
  }

  @Override
  public void refuseInput() {
    locked(() -> link.notice(Message.STOP, ENDED));
  }

  @Override
  public void close(boolean reset) {
    locked(() -> link.close(reset));
  }

  @Override
  public void abort() {
    locked(link::abort);
  }

  @Override
  public void sever() {
    locked(link::sever);
  }

  @Override
  public void trim() {
    locked(link::trim);
  }

  @Override
  public Arm openArm(Doorbells doorbells, Runnable onReady) {
    return link.readiness.openArm(doorbells, onReady);
  }

  @Override
  public void armEvent(int op) {
    link.readiness.armEvent(op);
  }

  @Override
  public void sleep(int op, BooleanSupplier done, long timeoutNanos) {
    link.readiness.sleep(op, done, timeoutNanos);
  }

  @Override
  public void wakeSleepers() {
    link.readiness.wakeSleepers();
  }

  @Override
  public boolean retain() {
    return references.retain();
  }

  @Override
  public void release() {
    if (references.release()) {
      locked(link::release);
    }
  }

  private void locked(Runnable action) {
    fabric.enter();
    try {
      action.run();
    } finally {
      fabric.leave();
    }
  }

  /** A figure that takes in all that has reached this host. */
  private long current(LongSupplier figure) {
    fabric.enter();
    try {
      fabric.catchUp();
      return figure.getAsLong();
    } finally {
      fabric.leave();
    }
  }
}
