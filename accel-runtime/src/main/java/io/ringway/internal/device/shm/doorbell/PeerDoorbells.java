package io.ringway.internal.device.shm.doorbell;

import io.ringway.internal.os.Linux;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * The doorbells of one peer. The service thread adds and removes them, and any thread rings them.
 */
public final class PeerDoorbells {
  private final Linux linux;
  private final ReadyQueues readyQueues;
  private final AtomicReferenceArray<@Nullable Remote> doorbells =
      new AtomicReferenceArray<>(ReadyQueues.DOORBELLS);

  private int ofSelectors;

  public PeerDoorbells(Linux linux, ReadyQueues readyQueues) {
    this.linux = linux;
    this.readyQueues = readyQueues;
  }

  /**
   * Returns whether it took a system call. A doorbell whose descriptor has not arrived is rung
   * through the service thread's, so a selector never has to wait for its own to be known. Its
   * ready queue is filled here even so, or a {@code selectNow} would miss what is already written.
   */
  boolean ring(int doorbellId, int slot) {
    Remote doorbell = doorbells.get(ReadyQueues.indexOf(doorbellId));
    if (doorbell == null || doorbell.doorbellId != doorbellId) {
      readyQueues.list(doorbellId, slot);
      doorbell = doorbells.get(ReadyQueues.indexOf(ReadyQueues.SERVICE_DOORBELL));
    }
    if (doorbell == null || !readyQueues.mark(doorbell.doorbellId, slot)) {
      return false;
    }
    doorbell.signal();
    return true;
  }

  void wakeThreadAt(long address) {
    linux.futexWake(address);
  }

  /** For a word that several armed. Every selector sees the slot, and the sleepers are woken. */
  boolean ringAll(int slot) {
    readyQueues.listForEverySelector(slot);
    return ring(ReadyQueues.SERVICE_DOORBELL, slot);
  }

  /** Takes over the descriptor. */
  public void add(int doorbellId, int eventFd) {
    replace(ReadyQueues.indexOf(doorbellId), new Remote(doorbellId, eventFd));
  }

  /** How many descriptors are held for the peer's selectors. Service thread. */
  public int ofSelectors() {
    return ofSelectors;
  }

  public void remove(int doorbellId) {
    Remote doorbell = doorbells.get(ReadyQueues.indexOf(doorbellId));
    if (doorbell != null && doorbell.doorbellId == doorbellId) {
      replace(ReadyQueues.indexOf(doorbellId), null);
    }
  }

  public void close() {
    for (int index = 0; index < doorbells.length(); index++) {
      replace(index, null);
    }
  }

  private void replace(int index, @Nullable Remote doorbell) {
    Remote old = doorbells.getAndSet(index, doorbell);
    if (index != ReadyQueues.indexOf(ReadyQueues.SERVICE_DOORBELL)) {
      ofSelectors += (doorbell == null ? 0 : 1) - (old == null ? 0 : 1);
    }
    if (old != null) {
      old.close();
    }
  }

  /** The monitor keeps a signal from reaching whatever reuses the descriptor's number. */
  private final class Remote {
    final int doorbellId;
    private int eventFd;

    Remote(int doorbellId, int eventFd) {
      this.doorbellId = doorbellId;
      this.eventFd = eventFd;
    }

    synchronized void signal() {
      if (eventFd >= 0) {
        linux.signalEventFd(eventFd);
      }
    }

    synchronized void close() {
      linux.close(eventFd);
      eventFd = -1;
    }
  }
}
