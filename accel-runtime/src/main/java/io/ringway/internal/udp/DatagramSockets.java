package io.ringway.internal.udp;

import io.ringway.internal.config.Setting;
import io.ringway.internal.config.UpgradeMode;
import io.ringway.internal.service.Services;
import io.ringway.internal.spi.DatagramDevice;
import io.ringway.internal.stats.writer.Stats;
import io.ringway.internal.waiting.Clock;
import io.ringway.internal.waiting.Spinner;
import java.nio.channels.DatagramChannel;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The process's UDP side: opens sockets, keeps their devices, and settles their drops at exit. */
public final class DatagramSockets {
  private final Services services;
  private final Supplier<List<DatagramDevice>> deviceFactory;

  // Guarded by this.
  private @Nullable List<DatagramDevice> devices;
  private @Nullable KernelQueues kernelQueues;
  private long unreadAtExit;
  private boolean settled;

  /**
   * Its own monitor guards it. Weak, since the JDK closes a socket that the program has dropped.
   */
  private final Set<Datagrams> followingHolds = Collections.newSetFromMap(new WeakHashMap<>());

  private volatile boolean heldOnKernel;

  /** The devices are made when the first socket is bound. */
  public DatagramSockets(Services services, Supplier<List<DatagramDevice>> deviceFactory) {
    this.services = services;
    this.deviceFactory = deviceFactory;
  }

  /**
   * Takes over a JDK channel. The callback makes its selectors look at it again.
   *
   * @param hooks null for the channel inside a {@code DatagramSocket}, which is not interruptible
   */
  public Datagrams open(
      DatagramChannel channel, Runnable recheckInSelectors, InterruptHook.@Nullable Factory hooks) {
    return new Datagrams(this, channel, recheckInSelectors, hooks);
  }

  /** Brings the drop counters up to date, and leaves the program all that it has yet to read. */
  public void refreshDrops() {
    KernelQueues queues;
    synchronized (this) {
      queues = kernelQueues;
    }
    if (queues != null) {
      devices().forEach(DatagramDevice::refreshDrops);
      queues.lookAtAll();
    }
  }

  /**
   * Counts the drops for the last time, however often it is called. Returns how many of them are
   * datagrams that were merely unread as the process exited.
   *
   * @param hooksHaveEnded if not, the kernel's queues are left for them, and are not counted
   */
  public synchronized long settleAtExit(boolean hooksHaveEnded) {
    KernelQueues queues = kernelQueues;
    if (!settled && queues != null) {
      settled = true;
      // The kernel first: senders turn to it once their rings are revoked, as if after the exit.
      if (hooksHaveEnded) {
        queues.discardAtExit();
      }
      queues.lookAtAll();
      unreadAtExit =
          queues.unreadAtExit() + devices().stream().mapToLong(DatagramDevice::settleAtExit).sum();
    }
    return unreadAtExit;
  }

  /** Service thread. Sends every flow back to the kernel, or lets the devices have them again. */
  public void holdOnKernel(boolean held) {
    heldOnKernel = held;
    for (Datagrams socket : boundSockets()) {
      socket.followHold();
    }
  }

  private List<Datagrams> boundSockets() {
    synchronized (followingHolds) {
      return new ArrayList<>(followingHolds);
    }
  }

  boolean isHeldOnKernel() {
    return heldOnKernel;
  }

  /** For a socket whose ports have just opened, and may have missed a change. */
  void followHolds(Datagrams socket) {
    if (!isOff()) {
      synchronized (followingHolds) {
        followingHolds.add(socket);
      }
      socket.followHold();
    }
  }

  void forget(Datagrams socket) {
    synchronized (followingHolds) {
      followingHolds.remove(socket);
    }
  }

  synchronized KernelQueues kernelQueues() {
    if (kernelQueues == null) {
      kernelQueues = new KernelQueues(services, isOff());
    }
    return kernelQueues;
  }

  synchronized List<DatagramDevice> devices() {
    if (devices == null) {
      devices = isOff() ? List.of() : deviceFactory.get();
    }
    return devices;
  }

  boolean isOff() {
    return services.settings().get(Setting.UPGRADE) == UpgradeMode.OFF;
  }

  int datagramsBeforeUpgrade() {
    return services.settings().get(Setting.UPGRADE_AFTER);
  }

  Stats stats() {
    return services.stats();
  }

  Spinner newSpinner() {
    return new Spinner(services.settings().get(Setting.SPIN).toNanos(), Clock.SYSTEM);
  }
}
