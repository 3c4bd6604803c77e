package io.ringway.internal.device.ucx;

import io.ringway.internal.waiting.Doorbells;
import io.ringway.internal.waiting.EventDoorbell;
import java.io.IOException;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** One selector's doorbell for all its fabric links. Polling it drives the worker. */
final class FabricDoorbell extends EventDoorbell {
  private final Fabric fabric;
  private final Queue<Runnable> readyQueue = new ConcurrentLinkedQueue<>();

  // A ringer stores to `readyQueue` and then loads this; the selector does the opposite.
  private volatile boolean asleep;

  /** Guarded by the fabric's lock, so that no ring finds the descriptor reused. */
  private boolean closed;

  private int arms;

  private FabricDoorbell(Doorbells doorbells, Fabric fabric) throws IOException {
    super(fabric.linux(), doorbells);
    this.fabric = fabric;
  }

  /** The selector's doorbell, or null if there is no descriptor for one. */
  static @Nullable FabricDoorbell of(Doorbells doorbells, Fabric fabric) {
    if (doorbells.of(fabric) instanceof FabricDoorbell existing) {
      return existing;
    }
    FabricDoorbell doorbell = null;
    try {
      doorbell = new FabricDoorbell(doorbells, fabric);
      doorbells.add(fabric, doorbell);
      return doorbell;
    } catch (IOException e) {
      if (doorbell != null) {
        doorbell.close();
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
      signal();
    }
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
  public boolean isObsolete() {
    return false;
  }

  @Override
  public void close() {
    fabric.enter();
    closed = true;
    fabric.leave();
    super.close();
  }
}
