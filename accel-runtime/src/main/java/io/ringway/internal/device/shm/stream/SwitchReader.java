package io.ringway.internal.device.shm.stream;

import io.ringway.internal.ring.CorruptRingException;
import io.ringway.internal.ring.Ordered;
import io.ringway.internal.spi.Link;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;

/** The reader's side of a lane's switches, to the link and back. One thread at a time uses it. */
final class SwitchReader {
  private final ByteBuffer memory;
  private final int header;
  private final LaneReader reader;

  private boolean inKernelRead;

  SwitchReader(Lane lane, LaneReader reader) {
    this.reader = reader;
    memory = lane.pages();
    header = lane.start();
  }

  void invite() {
    Ordered.putIntRelease(memory, header + Lane.INVITATIONS, reader.stretch);
  }

  /** Any thread may ask, and take the answer as a hint. */
  long announcedKernelBytes() throws CorruptRingException {
    int expected = reader.stretch;
    // First, since a writer may switch, leave, and only then decide to stay.
    boolean stays = Ordered.getIntAcquire(memory, header + Lane.STAYS_ON_KERNEL) != 0;
    int switches = Ordered.getIntAcquire(memory, header + Lane.SWITCHES);
    if (switches != expected) {
      if (switches != expected - 1 && expected == reader.stretch) {
        throw new CorruptRingException("count of switches", switches);
      }
      return stays ? Link.NEVER : Link.UNDECIDED;
    }
    long kernelBytes = Ordered.getLongAcquire(memory, header + Lane.KERNEL_BYTES);
    if (kernelBytes < 0 && kernelBytes != Link.PASSED) {
      throw new CorruptRingException("count of kernel bytes", kernelBytes);
    }
    return kernelBytes;
  }

  /** Any thread may call it. */
  void hold(boolean held) {
    Ordered.putIntRelease(memory, header + Lane.HOLD, held ? 1 : 0);
  }

  /** Any thread may call it. */
  void reportKernelLost() {
    Ordered.putIntRelease(memory, header + Lane.KERNEL_LOST, 1);
  }

  /** Any thread may ask. */
  boolean isKernelLost() {
    return Ordered.getIntAcquire(memory, header + Lane.KERNEL_LOST) != 0;
  }

  long promisedKernelBytes() {
    return Ordered.getLongAcquire(memory, header + Lane.PROMISE);
  }

  /** The caller then looks for the announcement once more. */
  void beforeKernelRead() {
    inKernelRead = true;
    Ordered.putIntRelease(memory, header + Lane.IN_KERNEL_READ, 1);
    VarHandle.fullFence();
  }

  /** Returns whether the writer may have been waiting for this. */
  boolean afterKernelRead() {
    if (!inKernelRead) {
      return false;
    }
    inKernelRead = false;
    Ordered.putIntRelease(memory, header + Lane.IN_KERNEL_READ, 0);
    return true;
  }
}
