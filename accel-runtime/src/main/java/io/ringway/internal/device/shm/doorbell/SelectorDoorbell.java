package io.ringway.internal.device.shm.doorbell;

import io.ringway.internal.waiting.Doorbells;
import io.ringway.internal.waiting.EventDoorbell;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** One selector's doorbell towards one peer: a ready queue, and an eventfd for its sleep. */
final class SelectorDoorbell extends EventDoorbell implements IntConsumer {
  private final DoorbellHost session;
  private final ReadyQueues readyQueues;
  private final int doorbellId;

  private @Nullable Runnable[] callbacks = new Runnable[Long.SIZE];
  private int watched;

  private SelectorDoorbell(DoorbellHost session, int doorbellId, Doorbells doorbells)
      throws IOException {
    super(session.linux(), doorbells);
    this.session = session;
    this.doorbellId = doorbellId;
    readyQueues = session.readyQueues();
  }

  /** A ready queue alone. The service thread ends this selector's sleep. */
  private SelectorDoorbell(DoorbellHost session, int doorbellId) {
    super(session.linux());
    this.session = session;
    this.doorbellId = doorbellId;
    readyQueues = session.readyQueues();
  }

  /** The selector's doorbell for this session, or null if there is no id for one. */
  static @Nullable SelectorDoorbell of(Doorbells doorbells, DoorbellHost session) {
    if (doorbells.of(session) instanceof SelectorDoorbell existing) {
      return existing;
    }
    int doorbellId = session.takeDoorbellId();
    if (doorbellId == DoorbellHost.NO_DOORBELL) {
      return null;
    }
    SelectorDoorbell doorbell = open(doorbells, session, doorbellId);
    try {
      doorbells.add(session, doorbell);
      return doorbell;
    } catch (IOException e) {
      doorbell.close();
      return null;
    }
  }

  private static SelectorDoorbell open(Doorbells doorbells, DoorbellHost session, int doorbellId) {
    SelectorDoorbell doorbell = null;
    try {
      if (session.affordEventFd(doorbellId)) {
        doorbell = new SelectorDoorbell(session, doorbellId, doorbells);
        session.announceDoorbell(doorbellId, doorbell.duplicateEventFd());
      }
    } catch (IOException outOfDescriptors) {
      // The peer never hears of this doorbell, and rings the service thread's instead.
    }
    return doorbell != null ? doorbell : new SelectorDoorbell(session, doorbellId);
  }

  int doorbellId() {
    return doorbellId;
  }

  void watch(int slot, Runnable onReady) {
    if (slot >= callbacks.length) {
      callbacks = Arrays.copyOf(callbacks, Integer.highestOneBit(slot) * 2);
    }
    callbacks[slot] = onReady;
    watched++;
  }

  void unwatch(int slot) {
    callbacks[slot] = null;
    watched--;
  }

  @Override
  public void accept(int slot) {
    Runnable callback = slot < callbacks.length ? callbacks[slot] : null;
    if (callback != null) {
      callback.run();
    }
  }

  @Override
  public void poll() {
    if (!readyQueues.collect(doorbellId, this)) {
      for (int slot = 0; slot < callbacks.length; slot++) {
        accept(slot);
      }
    }
  }

  @Override
  public boolean arm() {
    return readyQueues.prepareToSleep(doorbellId);
  }

  @Override
  public void disarm() {
    readyQueues.wakeUp(doorbellId);
  }

  @Override
  public boolean isObsolete() {
    return watched == 0 && session.isOver();
  }

  @Override
  public void close() {
    session.returnDoorbellId(doorbellId);
    super.close();
  }
}
