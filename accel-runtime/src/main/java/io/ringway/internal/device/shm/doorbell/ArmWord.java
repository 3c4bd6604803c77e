package io.ringway.internal.device.shm.doorbell;

import io.ringway.internal.jdk.RawMemory;
import io.ringway.internal.os.Linux;
import io.ringway.internal.os.Mapping;
import java.lang.invoke.VarHandle;
import java.util.function.BooleanSupplier;

/**
 * A shared word that says who wants to hear of data, or of space: nobody, a thread asleep on the
 * word itself, or a doorbell, by its id. If two arm it, the service thread wakes them both. If one
 * of them may be a selector, the word says so, and the ringer lists the slot in every ready queue.
 */
public final class ArmWord {
  private static final int NOBODY = 0;
  private static final int THREAD = 1;
  private static final int SEVERAL = 2;

  private final Linux linux;
  private final long address;
  private volatile boolean sleeping;

  public ArmWord(Linux linux, Mapping mapping, int offset) {
    this.linux = linux;
    address = mapping.address() + offset;
  }

  public long address() {
    return address;
  }

  /** Waiting side. Returns the word's new value. The atomic store is also the fence. */
  public int arm(int doorbellId) {
    return arm(address, doorbellId);
  }

  /** The same, for a caller that cannot afford to load one more object. */
  public static int arm(long address, int doorbellId) {
    while (true) {
      int current = RawMemory.getIntAcquire(address);
      int next =
          current == NOBODY || current == doorbellId ? doorbellId : both(current, doorbellId);
      if (RawMemory.compareAndSetInt(address, current, next)) {
        return next;
      }
    }
  }

  private static int both(int first, int second) {
    return hasNoSelector(first) && hasNoSelector(second) ? ReadyQueues.SERVICE_DOORBELL : SEVERAL;
  }

  private static boolean hasNoSelector(int armed) {
    return armed == THREAD || armed == ReadyQueues.SERVICE_DOORBELL;
  }

  /** Waiting side. */
  public void sleep(BooleanSupplier done, long timeoutNanos) {
    sleeping = true;
    int armed = arm(THREAD);
    if (!done.getAsBoolean()) {
      linux.futexWait(address, armed, timeoutNanos);
    }
    RawMemory.compareAndSetInt(address, THREAD, NOBODY);
    sleeping = false;
  }

  /** Waiting side, from another thread. The caller has stored the reason with a volatile write. */
  public void wakeSleeper() {
    if (sleeping) {
      RawMemory.getAndSetInt(address, NOBODY);
      linux.futexWake(address);
    }
  }

  /** Waking side, after the stores that the waiting side should see. */
  public boolean isArmedAfterFence() {
    VarHandle.fullFence();
    return RawMemory.getIntAcquire(address) != NOBODY;
  }

  /** Waking side. Returns whether it took a system call. */
  public static boolean ring(long address, PeerDoorbells doorbells, int peerSlot) {
    int doorbellId = RawMemory.getAndSetInt(address, NOBODY);
    if (doorbellId == THREAD) {
      doorbells.wakeThreadAt(address);
      return true;
    }
    if (doorbellId == SEVERAL) {
      return doorbells.ringAll(peerSlot);
    }
    return doorbellId != NOBODY && doorbells.ring(doorbellId, peerSlot);
  }
}
