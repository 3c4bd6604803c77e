package io.ringway.internal.device.shm.stream;

import io.ringway.internal.ring.Ordered;
import io.ringway.internal.spi.Link;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;

/** The writer's side of a lane's switches, to the link and back. One thread at a time uses it. */
final class SwitchWriter {
  private final ByteBuffer memory;
  private final int header;

  /** The number of the stretch on the link that is next, or under way. */
  private int stretch = 1;

  private long promised;
  private volatile boolean waitsForKernelRead;

  SwitchWriter(Lane lane) {
    memory = lane.pages();
    header = lane.start();
  }

  boolean isInvited() {
    return Ordered.getIntAcquire(memory, header + Lane.INVITATIONS) == stretch;
  }

  /** Any thread may ask. */
  boolean isHeld() {
    return Ordered.getIntAcquire(memory, header + Lane.HOLD) != 0;
  }

  /** Any thread may ask. */
  boolean isKernelLostAtReader() {
    return Ordered.getIntAcquire(memory, header + Lane.KERNEL_LOST) != 0;
  }

  /** Uses up the invitation's number on a stretch that has no bytes, and so needs no departure. */
  void pass() {
    announce(Link.PASSED);
    stretch++;
  }

  void promise(long kernelBytes) {
    promised = kernelBytes;
    Ordered.putLongRelease(memory, header + Lane.PROMISE, kernelBytes);
  }

  /** Returns whether this is news to the reader, which a promise that was kept is not. */
  boolean announce(long kernelBytes) {
    if (kernelBytes == Link.NEVER) {
      Ordered.putIntRelease(memory, header + Lane.STAYS_ON_KERNEL, 1);
    } else {
      Ordered.putLongRelease(memory, header + Lane.KERNEL_BYTES, kernelBytes);
      Ordered.putIntRelease(memory, header + Lane.SWITCHES, stretch);
    }
    return promised == 0 || promised != kernelBytes;
  }

  /**
   * Ends the stretch, unless the reader is in a kernel read that began before the announcement.
   * That read would take the next bytes out of turn.
   */
  boolean tryLeave() {
    // Pairs with the fence in SwitchReader.beforeKernelRead: one side sees the other's store.
    VarHandle.fullFence();
    waitsForKernelRead = isReaderInKernel();
    if (!waitsForKernelRead) {
      promise(0);
      Ordered.putIntRelease(memory, header + Lane.DEPARTURES, stretch++);
    }
    return !waitsForKernelRead;
  }

  /** The writer has no more need to leave. */
  void stay() {
    if (waitsForKernelRead) {
      waitsForKernelRead = false;
    }
  }

  /** Whether a {@link #tryLeave} that failed would now succeed. Any thread may ask. */
  boolean canLeaveAtLast() {
    return waitsForKernelRead && !isReaderInKernel();
  }

  private boolean isReaderInKernel() {
    return Ordered.getIntAcquire(memory, header + Lane.IN_KERNEL_READ) != 0;
  }
}
