package io.ringway.internal.tcp;

import io.ringway.internal.config.Role;
import io.ringway.internal.config.Setting;
import io.ringway.internal.config.Settings;
import io.ringway.internal.config.UpgradeMode;
import io.ringway.internal.jdk.JdkDescriptors;
import io.ringway.internal.jdk.JdkInternals;
import io.ringway.internal.os.ErrnoException;
import io.ringway.internal.service.ServiceLoop;
import io.ringway.internal.service.Services;
import io.ringway.internal.spi.Connection;
import io.ringway.internal.spi.ConnectionHistory;
import io.ringway.internal.spi.Device;
import io.ringway.internal.spi.Meeting;
import io.ringway.internal.spi.OpenConnections;
import io.ringway.internal.stats.Protocol;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.SocketState;
import io.ringway.internal.stats.writer.SocketSlot;
import io.ringway.internal.waiting.Clock;
import io.ringway.internal.waiting.Spinner;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The process's TCP side: opens streams, and chooses the device that may accelerate each. */
public final class Streams {
  final ConnectionHistory history = new ConnectionHistory();

  private final Services services;
  private final Settings settings;
  private final @Nullable OpenConnections open;
  private final UpgradeMode mode;
  private final long spinNanos;
  private final Supplier<List<Device>> deviceFactory;

  /**
   * The open streams that have a link or were opened during a hold. Others have nothing to undo.
   */
  private final Set<Stream> followingHolds = ConcurrentHashMap.newKeySet();

  // Written by the service thread alone.
  private volatile @Nullable List<Device> devices;
  private volatile boolean heldOnKernel;
  private boolean warnedOfLoadFailure;

  /**
   * The devices are made on the service thread, when the first connection needs one.
   *
   * @param open null unless there is a rendezvous folder
   */
  public Streams(
      Services services, Supplier<List<Device>> deviceFactory, @Nullable OpenConnections open) {
    this.services = services;
    this.open = open;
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

  /** Comes before a socket listens, since a connection can follow at once. */
  public void beforeListening(int fd) {
    if (open != null) {
      JdkDescriptors.keepSyns(fd);
    }
  }

  public void beforeListening(ServerSocketChannel jdkChannel) {
    if (open != null) {
      JdkDescriptors.keepSyns(JdkInternals.descriptorOf(jdkChannel));
    }
  }

  /** A TCP listener has been bound. Returns what it must run, once, when it closes. */
  public Runnable onListening(InetSocketAddress local) {
    SocketSlot slot =
        services.stats().openSocket(Protocol.TCP, SocketState.LISTENING, local, null, Reason.NONE);
    boolean advertised = isEager() && settings.allowsEveryClient(local);
    return new ListenerEnd(slot, advertised ? EagerStart.advertise(this, local) : null);
  }

  private record ListenerEnd(SocketSlot slot, @Nullable Runnable withdrawal) implements Runnable {
    @Override
    public void run() {
      slot.close();
      if (withdrawal != null) {
        withdrawal.run();
      }
    }
  }

  /**
   * Takes over the reads and writes of a socket that has just connected. An accepted one has no
   * timer.
   */
  public Stream open(
      StreamOwner owner,
      KernelSocket kernel,
      @Nullable ConnectTimer connect,
      InetSocketAddress local,
      InetSocketAddress remote) {
    Role role = connect != null ? Role.CLIENT : Role.SERVER;
    Reason reason = Reason.SHORT_CONNECTION;
    if (mode == UpgradeMode.OFF) {
      reason = Reason.UPGRADE_OFF;
    } else if (!settings.allows(role, local, remote)) {
      reason = Reason.EXCLUDED_BY_RULE;
    }
    SocketSlot counters =
        services.stats().openSocket(Protocol.TCP, SocketState.CONNECTED, local, remote, reason);
    StreamTap tap = new StreamTap(services.tracer(), role, counters, local, remote);
    Stream stream = new Stream(this, owner, kernel, counters, role, local, remote, tap);
    if (open != null && !remote.getAddress().isLoopbackAddress()) {
      stream
          .upgrade()
          .enlist(open, new SynWitness(kernel, connect != null ? local : remote, connect));
    }
    if (reason == Reason.SHORT_CONNECTION) {
      if (isEager()) {
        stream.upgrade().beginEagerly();
      } else {
        stream.upgrade().beginAfter(operationsBeforeUpgrade(), !owner.exposesDescriptor());
      }
      if (heldOnKernel) {
        stream.followHolds();
        stream.catchUpWithHolds();
      }
    }
    return stream;
  }

  /**
   * Service thread. Sends both directions of every stream back to the kernel, or lets them switch
   * again. Links stay, and new ones are still made: a peer learns of the hold through its link, and
   * has nothing to try again afterwards.
   */
  public void holdOnKernel(boolean held) {
    heldOnKernel = held;
    for (Stream stream : followingHolds) {
      stream.catchUpWithHolds();
    }
  }

  boolean isHeldOnKernel() {
    return heldOnKernel;
  }

  /** Comes before the stream's own look at the hold, so that it misses no change. */
  void remember(Stream stream) {
    followingHolds.add(stream);
  }

  void forget(Stream stream) {
    followingHolds.remove(stream);
  }

  Spinner newSpinner() {
    return new Spinner(spinNanos, Clock.SYSTEM);
  }

  public boolean isEager() {
    return mode == UpgradeMode.EAGER;
  }

  boolean hasFabric() {
    return !settings.get(Setting.FABRIC_NETWORKS).isEmpty();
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
    List<Device> made = devices;
    if (made == null) {
      made = deviceFactory.get();
      devices = made;
    }
    return made;
  }

  /** Any thread may call it. */
  @Nullable Meeting meetKnownPeer(Connection connection) {
    for (Device device : Objects.requireNonNullElse(devices, List.<Device>of())) {
      Meeting meeting = device.meetKnownPeer(connection);
      if (meeting != null) {
        return meeting;
      }
    }
    return null;
  }

  /** The first device that reaches the peer and comes after this one, if one is given. */
  @Nullable Device deviceFor(Connection connection, @Nullable Device after) {
    List<Device> all = devices();
    for (Device device : all.subList(after == null ? 0 : all.indexOf(after) + 1, all.size())) {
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
