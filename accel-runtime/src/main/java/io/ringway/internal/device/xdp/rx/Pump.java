package io.ringway.internal.device.xdp.rx;

import io.ringway.internal.service.ServiceLoop;
import io.ringway.internal.waiting.Standby;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Keeps every receive queue moving. The program's threads do that as they poll, and the service
 * thread is their backstop. It <em>watches</em> the queues, which costs a wake-up for each frame,
 * until it sees the program at work. Then it <em>stands by</em>, and looks in every millisecond or
 * two until the program has moved nothing in between.
 */
public final class Pump {
  private static final int BATCHES_PER_DRAIN = 64;
  private static final int MAX_DIRECT_SLEEPERS = 4;

  /** Each frame wakes all who sleep on the queues themselves, so only a few doorbells may. */
  final Semaphore directSleepers = new Semaphore(MAX_DIRECT_SLEEPERS);

  /** The others that are asleep now. They count on the service thread to watch. */
  final AtomicInteger dependentSleepers = new AtomicInteger();

  private final RxQueue[] queues;
  private final ServiceLoop loop;
  private final Runnable standBy = this::standBy;
  private final Standby firstStandby = Standby.afterASpin();
  private final Standby furtherStandby = Standby.afterAnyPoll();

  private volatile boolean watching;

  /** Whether a timer will call {@link #lookIn}. For the service thread alone. */
  private boolean lookInIsSet;

  private Pump(RxQueue[] queues, ServiceLoop loop) {
    this.queues = queues;
    this.loop = loop;
  }

  public static Pump start(List<RxQueue> queues, ServiceLoop loop) {
    Pump pump = new Pump(queues.toArray(RxQueue[]::new), loop);
    loop.execute(() -> loop.everySecond(pump::resumeIfStalled));
    loop.execute(pump::resumeIfStalled);
    return pump;
  }

  int[] fds() {
    return Arrays.stream(queues).mapToInt(RxQueue::fd).toArray();
  }

  /** For the program's threads. Moves a batch from each queue, and returns whether any moved. */
  public boolean poll() {
    if (!pollQueues()) {
      return false;
    }
    furtherStandby.onPoll();
    if (watching) {
      standByIfDue();
    }
    return true;
  }

  private void standByIfDue() {
    firstStandby.onPoll();
    if (firstStandby.isDue()) {
      firstStandby.restart();
      if (dependentSleepers.get() == 0) {
        loop.execute(standBy);
      }
    }
  }

  private boolean pollQueues() {
    int frames = 0;
    for (RxQueue queue : queues) {
      frames += queue.poll();
    }
    return frames > 0;
  }

  /** Moves what has arrived, up to a bound. Any thread may call it. */
  public void drain() {
    int batches = 0;
    while (batches < BATCHES_PER_DRAIN && pollQueues()) {
      batches++;
    }
  }

  /** Unlike {@link #drain}, this waits for a batch that another thread is moving. */
  public void catchUp() {
    for (RxQueue queue : queues) {
      queue.catchUp();
    }
  }

  private void standBy() {
    if (watching) {
      unwatch();
      lookInSoon();
    }
  }

  /** Watching and timers both take heap, so a full one can leave the pump with neither. */
  private void resumeIfStalled() {
    if (!watching && !lookInIsSet) {
      lookIn();
    }
  }

  private void lookInSoon() {
    loop.after(1, this::lookIn);
    lookInIsSet = true;
  }

  private void lookIn() {
    lookInIsSet = false;
    boolean wasAttended = furtherStandby.decide();
    drain();
    if ((wasAttended && dependentSleepers.get() == 0) || !watch()) {
      lookInSoon();
    }
  }

  private boolean watch() {
    try {
      loop.linux();
      watchAllOrNone();
    } catch (IOException outOfDescriptorsOrMemory) {
      // The timer serves meanwhile.
    }
    return watching;
  }

  private void watchAllOrNone() throws IOException {
    try {
      for (RxQueue queue : queues) {
        loop.watch(queue.fd(), this::drain);
      }
      watching = true;
    } finally {
      if (!watching) {
        unwatch();
      }
    }
  }

  private void unwatch() {
    watching = false;
    for (RxQueue queue : queues) {
      loop.unwatch(queue.fd());
    }
  }
}
