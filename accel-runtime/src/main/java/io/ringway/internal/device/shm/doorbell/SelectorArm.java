package io.ringway.internal.device.shm.doorbell;

import io.ringway.internal.waiting.Arm;
import io.ringway.internal.waiting.Doorbells;
import org.jspecify.annotations.Nullable;

/**
 * One selector's arm on one slot. A selector that cannot have a doorbell of its own arms with the
 * service thread's, which passes the news on.
 */
public abstract class SelectorArm implements Arm {
  private final @Nullable SelectorDoorbell doorbell;
  private final int doorbellId;
  private final int slot;

  protected SelectorArm(Doorbells doorbells, DoorbellHost session, int slot, Runnable onReady) {
    this.slot = slot;
    doorbell = SelectorDoorbell.of(doorbells, session);
    if (doorbell != null) {
      doorbell.watch(slot, onReady);
    }
    doorbellId = doorbell == null ? ReadyQueues.SERVICE_DOORBELL : doorbell.doorbellId();
  }

  protected final void arm(long wordAddress) {
    ArmWord.arm(wordAddress, doorbellId);
  }

  @Override
  public final void close() {
    if (doorbell != null) {
      doorbell.unwatch(slot);
    }
  }
}
