package io.ringway.internal.device.shm;

import io.ringway.internal.os.Linux;
import io.ringway.internal.os.Mapping;
import io.ringway.internal.ring.Ordered;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.util.function.BooleanSupplier;

/**
 * A shared word that says who wants to hear of data, or of space: nobody, a thread asleep on the
 * word itself, or the token of a bell. Two different waiters turn it into the relay's token, and
 * their service thread then wakes them both.
 */
final class ArmWord {
  private static final int NOBODY = 0;
  private static final int THREAD = 1;

  private final Linux linux;
  private final ByteBuffer memory;
  private final int offset;
  private final long address;
  private volatile boolean sleeping;

  ArmWord(Linux linux, Mapping mapping, int offset) {
    this.linux = linux;
    this.offset = offset;
    memory = mapping.buffer();
    address = mapping.address() + offset;
  }

  int warm() {
    return memory.get(offset);
  }

  /** Waiting side. Returns the word's new value. The atomic store is also the fence. */
  int arm(int token) {
    while (true) {
      int current = Ordered.getIntAcquire(memory, offset);
      int next = current == NOBODY || current == token ? token : BellBoard.RELAY_TOKEN;
      if (Ordered.compareAndSetInt(memory, offset, current, next)) {
        return next;
      }
    }
  }

  /** Waiting side. */
  void sleep(BooleanSupplier done, long timeoutNanos) {
    sleeping = true;
    int armed = arm(THREAD);
    if (!done.getAsBoolean()) {
      linux.futexWait(address, armed, timeoutNanos);
    }
    Ordered.compareAndSetInt(memory, offset, THREAD, NOBODY);
    sleeping = false;
  }

  /** Waiting side, from another thread. The caller has stored the reason with a volatile write. */
  void wakeSleeper() {
    if (sleeping) {
      Ordered.getAndSetInt(memory, offset, NOBODY);
      linux.futexWake(address);
    }
  }

  /** Waking side, after the stores that the waiter should see. */
  boolean isArmedAfterFence() {
    VarHandle.fullFence();
    return Ordered.getIntAcquire(memory, offset) != NOBODY;
  }

  /** Waking side. Returns whether it took a system call. */
  boolean ring(PeerBells bells, int peerSlot) {
    int token = Ordered.getAndSetInt(memory, offset, NOBODY);
    if (token == THREAD) {
      linux.futexWake(address);
      return true;
    }
    return token != NOBODY && bells.ring(token, peerSlot);
  }
}
