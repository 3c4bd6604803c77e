package io.ringway.internal.device.shm;

import io.ringway.internal.jdk.JdkInternals;
import io.ringway.internal.os.Linux;
import io.ringway.internal.waiting.Doorbell;
import io.ringway.internal.waiting.Doorbells;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.SelectableChannel;
import java.util.Arrays;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** One selector's bell towards one peer: a bitmap on the board, and an eventfd for its sleep. */
final class SelectorBell implements Doorbell, IntConsumer {
  private final DoorbellHost session;
  private final BellBoard board;
  private final int token;
  private final int eventFd;
  private final SelectableChannel channel;

  private @Nullable Runnable[] callbacks = new Runnable[Long.SIZE];
  private int watched;

  private SelectorBell(DoorbellHost session, int token, int eventFd, SelectableChannel channel) {
    this.session = session;
    this.token = token;
    this.eventFd = eventFd;
    this.channel = channel;
    board = session.board();
  }

  /** The selector's bell for this session, or null if there is no token or descriptor for one. */
  static @Nullable SelectorBell of(Doorbells doorbells, DoorbellHost session) {
    if (doorbells.of(session) instanceof SelectorBell existing) {
      return existing;
    }
    int token = session.takeBellToken();
    if (token == DoorbellHost.NO_TOKEN) {
      return null;
    }
    Linux linux = session.linux();
    int eventFd = -1;
    SelectorBell bell = null;
    try {
      eventFd = linux.createEventFd();
      bell =
          new SelectorBell(
              session, token, eventFd, JdkInternals.wrapDescriptor(doorbells.provider(), eventFd));
      session.announceBell(token, linux.duplicate(eventFd));
      doorbells.add(session, bell);
      return bell;
    } catch (IOException e) {
      if (bell != null) {
        bell.close();
      } else {
        if (eventFd >= 0) {
          linux.close(eventFd);
        }
        session.returnBellToken(token);
      }
      return null;
    }
  }

  int token() {
    return token;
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
  public SelectableChannel channel() {
    return channel;
  }

  @Override
  public void poll() {
    board.collect(token, callbacks.length, this);
  }

  @Override
  public boolean arm() {
    return board.prepareToSleep(token, callbacks.length);
  }

  @Override
  public void disarm() {
    board.wakeUp(token);
  }

  @Override
  public void silence() {
    session.linux().drainEventFd(eventFd);
  }

  @Override
  public boolean isObsolete() {
    return watched == 0 && session.isOver();
  }

  @Override
  public void close() {
    session.returnBellToken(token);
    try {
      channel.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
