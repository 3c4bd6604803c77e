package io.ringway.internal.device.ucx;

import static java.nio.channels.SelectionKey.OP_READ;
import static java.nio.channels.SelectionKey.OP_WRITE;

import io.ringway.internal.waiting.Arm;
import io.ringway.internal.waiting.Doorbells;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Which ops of one link are ready, and who waits for them. Threads arm under the fabric's lock and
 * then look again, and {@link #publish} runs under it too, so no wake-up is lost.
 */
final class Readiness {
  private final Fabric fabric;
  private final Runnable raiseEvent;
  private final AtomicInteger ready = new AtomicInteger(OP_WRITE);
  private final List<SelectorArm> arms = new ArrayList<>(1);
  private int opsForEvent;
  private volatile @Nullable Thread reader;
  private volatile @Nullable Thread writer;

  Readiness(Fabric fabric, Runnable raiseEvent) {
    this.fabric = fabric;
    this.raiseEvent = raiseEvent;
  }

  boolean has(int op) {
    return (ready.getAcquire() & op) != 0;
  }

  /** Under the lock. Wakes those who wait for an op that has just become ready. */
  void publish(int ops) {
    int gained = ops & ~ready.getPlain();
    ready.setRelease(ops);
    if (gained == 0) {
      return;
    }
    if ((gained & OP_READ) != 0) {
      LockSupport.unpark(reader);
    }
    if ((gained & OP_WRITE) != 0) {
      LockSupport.unpark(writer);
    }
    for (int i = 0; i < arms.size(); i++) {
      arms.get(i).ringIfArmedFor(gained);
    }
    if ((opsForEvent & gained) != 0) {
      opsForEvent &= ~gained;
      raiseEvent.run();
    }
  }

  void armEvent(int ops) {
    fabric.enter();
    opsForEvent |= ops;
    fabric.leave();
    fabric.driver().takeOver();
  }

  void sleep(int op, BooleanSupplier done, long timeoutNanos) {
    setSleeper(op, Thread.currentThread());
    // This also passes through the lock, which orders the store above with publish.
    fabric.driver().takeOver();
    if (!done.getAsBoolean()) {
      // A java.net.Socket waits on through an interrupt, which would end every park at once.
      boolean interrupted = Thread.interrupted();
      LockSupport.parkNanos(this, timeoutNanos == 0 ? Long.MAX_VALUE : timeoutNanos);
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
    setSleeper(op, null);
  }

  private void setSleeper(int op, @Nullable Thread thread) {
    if (op == OP_READ) {
      reader = thread;
    } else {
      writer = thread;
    }
  }

  void wakeSleepers() {
    LockSupport.unpark(reader);
    LockSupport.unpark(writer);
  }

  Arm openArm(Doorbells doorbells, Runnable onReady) {
    FabricDoorbell doorbell = FabricDoorbell.of(doorbells, fabric);
    if (doorbell == null) {
      return new EventArm();
    }
    SelectorArm arm = new SelectorArm(doorbell, onReady);
    doorbell.countArms(1);
    fabric.enter();
    try {
      arms.add(arm);
    } finally {
      fabric.leave();
    }
    return arm;
  }

  private final class SelectorArm implements Arm, Runnable {
    private final FabricDoorbell doorbell;
    private final Runnable onReady;
    private int armed;
    private boolean closed;

    SelectorArm(FabricDoorbell doorbell, Runnable onReady) {
      this.doorbell = doorbell;
      this.onReady = onReady;
    }

    void ringIfArmedFor(int ops) {
      if ((armed & ops) != 0) {
        armed = 0;
        doorbell.ring(this);
      }
    }

    @Override
    public void run() {
      if (!closed) {
        onReady.run();
      }
    }

    @Override
    public void armFor(int ops) {
      fabric.enter();
      armed = ops;
      fabric.leave();
    }

    @Override
    public void close() {
      closed = true;
      doorbell.countArms(-1);
      fabric.enter();
      arms.remove(this);
      fabric.leave();
    }
  }

  /** A selector without a doorbell hears of the link through the service thread. */
  private final class EventArm implements Arm {
    @Override
    public void armFor(int ops) {
      armEvent(ops);
    }

    @Override
    public void close() {}
  }
}
