package io.ringway.internal.device.shm;

import io.ringway.internal.os.Linux;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** The bells of one peer. The service thread adds and removes them, and any thread rings them. */
final class PeerBells {
  private final Linux linux;
  private final BellBoard board;
  private final AtomicReferenceArray<@Nullable Bell> bells =
      new AtomicReferenceArray<>(BellBoard.BELLS);

  PeerBells(Linux linux, BellBoard board) {
    this.linux = linux;
    this.board = board;
  }

  /**
   * Returns whether it took a system call. A bell whose descriptor has not arrived is rung through
   * the relay, so a waiter never has to wait for its bell to be known.
   */
  boolean ring(int token, int slot) {
    Bell bell = bells.get(BellBoard.indexOf(token));
    if (bell == null || bell.token != token) {
      bell = bells.get(BellBoard.indexOf(BellBoard.RELAY_TOKEN));
    }
    if (bell == null || !board.mark(bell.token, slot)) {
      return false;
    }
    bell.signal();
    return true;
  }

  /** Takes over the descriptor. */
  void add(int token, int eventFd) {
    replace(BellBoard.indexOf(token), new Bell(token, eventFd));
  }

  void remove(int token) {
    Bell bell = bells.get(BellBoard.indexOf(token));
    if (bell != null && bell.token == token) {
      replace(BellBoard.indexOf(token), null);
    }
  }

  void close() {
    for (int index = 0; index < bells.length(); index++) {
      replace(index, null);
    }
  }

  private void replace(int index, @Nullable Bell bell) {
    Bell old = bells.getAndSet(index, bell);
    if (old != null) {
      old.close();
    }
  }

  /** The monitor keeps a signal from reaching whatever reuses the descriptor's number. */
  private final class Bell {
    final int token;
    private int eventFd;

    Bell(int token, int eventFd) {
      this.token = token;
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
