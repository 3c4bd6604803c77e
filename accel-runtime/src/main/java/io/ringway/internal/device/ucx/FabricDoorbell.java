package io.ringway.internal.device.ucx;

import io.ringway.internal.jdk.JdkInternals;
import io.ringway.internal.waiting.Doorbell;
import io.ringway.internal.waiting.Doorbells;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.SelectableChannel;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** One selector's doorbell for all its fabric links. Polling it drives the worker. */
final class FabricDoorbell implements Doorbell {
  private final Fabric fabric;
  private final int eventFd;
  private final SelectableChannel channel;
  private final Queue<Runnable> readyQueue = new ConcurrentLinkedQueue<>();

  // A ringer stores to `readyQueue` and then loads this; the selector does the opposite.
  private volatile boolean asleep;

  /** Guarded by the fabric's lock, so that no ring finds the descriptor reused. */
  private boolean closed;

  private int arms;

  private FabricDoorbell(Fabric fabric, int eventFd, SelectableChannel channel) {
    this.fabric = fabric;
    this.eventFd = eventFd;
    this.channel = channel;
  }

  /** The selector's doorbell, or null if there is no descriptor for one. */
  static @Nullable FabricDoorbell of(Doorbells doorbells, Fabric fabric) {
    if (doorbells.of(fabric) instanceof FabricDoorbell existing) {
      return existing;
    }
    int eventFd = -1;
    FabricDoorbell doorbell = null;
    try {
      eventFd = fabric.linux().createEventFd();
      doorbell =
          new FabricDoorbell(
              fabric, eventFd, JdkInternals.wrapDescriptor(doorbells.provider(), eventFd));
      doorbells.add(fabric, doorbell);
      return doorbell;
    } catch (IOException e) {
      if (doorbell != null) {
        doorbell.close();
      } else if (eventFd >= 0) {
        fabric.linux().close(eventFd);
      }
      return null;
    }
  }

  void countArms(int change) {
    arms += change;
  }

  /** Any thread, under the fabric's lock. The selecting thread will run the callback. */
  void ring(Runnable callback) {
    readyQueue.add(callback);
    if (asleep && !closed) {
      asleep = false;
      fabric.linux().signalEventFd(eventFd);
    }
  }

  @Override
  public SelectableChannel channel() {
    return channel;
  }

  @Override
  public void poll() {
    if (arms > 0) {
      fabric.poll();
    }
    for (Runnable callback = readyQueue.poll(); callback != null; callback = readyQueue.poll()) {
      callback.run();
    }
  }

  @Override
  public boolean arm() {
    if (arms > 0) {
      fabric.driver().takeOver();
    }
    asleep = true;
    return readyQueue.isEmpty();
  }

  @Override
  public void disarm() {
    asleep = false;
  }

  @Override
  public void silence() {
    fabric.linux().drainEventFd(eventFd);
  }

  @Override
  public boolean isObsolete() {
    return false;
  }

  @Override
  public void close() {
    fabric.enter();
    closed = true;
    fabric.leave();
    try {
      channel.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
