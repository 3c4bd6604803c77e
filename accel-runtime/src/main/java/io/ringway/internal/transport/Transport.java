package io.ringway.internal.transport;

import io.ringway.internal.config.Role;
import io.ringway.internal.config.Setting;
import io.ringway.internal.config.Settings;
import io.ringway.internal.config.UpgradeMode;
import io.ringway.internal.os.ErrnoException;
import io.ringway.internal.service.ServiceLoop;
import io.ringway.internal.service.Services;
import io.ringway.internal.stats.Protocol;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.SocketSlot;
import io.ringway.internal.stats.SocketState;
import io.ringway.internal.stats.Stats;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The runtime's front door: opens streams, and chooses the device that may accelerate each. */
public final class Transport {
  private final Services services;
  private final Settings settings;
  private final UpgradeMode mode;
  private final long spinNanos;
  private final Supplier<List<Device>> deviceFactory;
  private final Supplier<List<DatagramDevice>> datagramDeviceFactory;
  private volatile @Nullable List<DatagramDevice> datagramDevices;

  // Guarded by this.
  private @Nullable KernelQueues kernelQueues;
  private long unreadAtExit;
  private boolean settled;

  // The service thread's alone.
  private @Nullable List<Device> devices;
  private boolean warnedOfLoadFailure;

  /** The devices are made on the service thread, when the first connection needs one. */
  public Transport(Services services, Supplier<List<Device>> deviceFactory) {
    this(services, deviceFactory, List::of);
  }

  /** The datagram devices are made when the first datagram socket is bound. */
  public Transport(
      Services services,
      Supplier<List<Device>> deviceFactory,
      Supplier<List<DatagramDevice>> datagramDeviceFactory) {
    this.datagramDeviceFactory = datagramDeviceFactory;
    this.services = services;
    this.deviceFactory = deviceFactory;
    settings = services.settings();
    mode = settings.get(Setting.UPGRADE);
    spinNanos = settings.get(Setting.SPIN).toNanos();
  }

  /** Comes once, before the first socket. With eager upgrades it waits for the native bindings. */
  public void prepare() {
    if (isEager()) {
      EagerStart.prepareDevices(this);
    }
  }

  /** A TCP listener has been bound. Returns what it must run when it closes, if anything. */
  public @Nullable Runnable onListening(InetSocketAddress local) {
    return isEager() && settings.allowsEveryClient(local)
        ? EagerStart.advertise(this, local)
        : null;
  }

  /** Takes over the reads and writes of a JDK channel that has just connected. */
  public Stream openStream(
      StreamOwner owner,
      SocketChannel channel,
      Role role,
      InetSocketAddress local,
      InetSocketAddress remote) {
    Reason reason = Reason.SHORT_CONNECTION;
    if (mode == UpgradeMode.OFF) {
      reason = Reason.UPGRADE_OFF;
    } else if (!settings.allows(role, local, remote)) {
      reason = Reason.EXCLUDED_BY_RULE;
    }
    SocketSlot counters =
        stats().openSocket(Protocol.TCP, SocketState.CONNECTED, local, remote, reason);
    StreamTap tap = new StreamTap(services.tracer(), role, counters, local, remote);
    Stream stream = new Stream(this, owner, channel, counters, local, remote, tap);
    if (reason == Reason.SHORT_CONNECTION) {
      if (isEager()) {
        stream.upgrade().beginEagerly();
      } else {
        stream.upgrade().beginAfter(operationsBeforeUpgrade());
      }
    }
    return stream;
  }

  /** Takes over a JDK channel. The callback makes its selectors look at it again. */
  public Datagrams openDatagrams(
      DatagramChannel channel, Runnable nudgeSelectors, InterruptHook.Factory hooks) {
    return new Datagrams(this, channel, nudgeSelectors, hooks);
  }

  /** Brings the drop counters up to date, and leaves the program all that it has yet to read. */
  public void refreshDrops() {
    KernelQueues queues;
    synchronized (this) {
      queues = kernelQueues;
    }
    if (queues != null) {
      datagramDevices().forEach(DatagramDevice::refreshDrops);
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
          queues.unreadAtExit()
              + datagramDevices().stream().mapToLong(DatagramDevice::settleAtExit).sum();
    }
    return unreadAtExit;
  }

  synchronized KernelQueues kernelQueues() {
    if (kernelQueues == null) {
      kernelQueues = new KernelQueues(services, isOff());
    }
    return kernelQueues;
  }

  synchronized List<DatagramDevice> datagramDevices() {
    List<DatagramDevice> made = datagramDevices;
    if (made == null) {
      made = isOff() ? List.of() : datagramDeviceFactory.get();
      datagramDevices = made;
    }
    return made;
  }

  boolean isOff() {
    return mode == UpgradeMode.OFF;
  }

  public Stats stats() {
    return services.stats();
  }

  public Spinner newSpinner() {
    return new Spinner(spinNanos, Clock.SYSTEM);
  }

  /** Whether selectors spin even when they hold kernel channels alone. */
  public boolean spinsForKernel() {
    return settings.get(Setting.SPIN_KERNEL);
  }

  boolean isEager() {
    return mode == UpgradeMode.EAGER;
  }

  int operationsBeforeUpgrade() {
    return settings.get(Setting.UPGRADE_AFTER);
  }

  void onServiceThread(Runnable task) {
    services.loop().execute(task);
  }

  ServiceLoop loop() {
    return services.loop();
  }

  List<Device> devices() {
    if (devices == null) {
      devices = deviceFactory.get();
    }
    return devices;
  }

  @Nullable Device deviceFor(Connection connection) {
    for (Device device : devices()) {
      if (device.reaches(connection)) {
        return device;
      }
    }
    return null;
  }

  Reason explainLoadFailure(IOException failure) {
    if (ErrnoException.isOutOfDescriptors(failure)) {
      return Reason.NO_DESCRIPTORS;
    }
    if (!warnedOfLoadFailure) {
      warnedOfLoadFailure = true;
      services.log().warn("connections stay on the kernel: " + failure.getMessage());
    }
    return Reason.NATIVE_UNAVAILABLE;
  }
}
