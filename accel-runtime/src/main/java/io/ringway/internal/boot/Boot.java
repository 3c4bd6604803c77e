package io.ringway.internal.boot;

import io.ringway.internal.config.InvalidSettingException;
import io.ringway.internal.config.ReportMode;
import io.ringway.internal.config.Setting;
import io.ringway.internal.config.Settings;
import io.ringway.internal.device.shm.datagram.ShmDatagramDevice;
import io.ringway.internal.device.shm.meeting.FolderDevice;
import io.ringway.internal.device.shm.meeting.ShmDevice;
import io.ringway.internal.device.ucx.UcxDevice;
import io.ringway.internal.device.xdp.XdpDevice;
import io.ringway.internal.jdk.VirtualThreads;
import io.ringway.internal.service.Log;
import io.ringway.internal.service.MemoryBudget;
import io.ringway.internal.service.RendezvousFolder;
import io.ringway.internal.service.ServiceLoop;
import io.ringway.internal.service.Services;
import io.ringway.internal.spi.DatagramDevice;
import io.ringway.internal.spi.Device;
import io.ringway.internal.spi.OpenConnections;
import io.ringway.internal.stats.format.Source;
import io.ringway.internal.stats.writer.Stats;
import io.ringway.internal.tcp.Streams;
import io.ringway.internal.udp.DatagramSockets;
import java.nio.file.Path;
import java.security.PrivilegedAction;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The process's settings and transport, each made on first use. A bad setting throws each time. */
public final class Boot {
  /** Long enough not to compete for a core with the first connect. */
  private static final long HOUSEKEEPING_DELAY_MILLIS = 200;

  private static final Queue<String[]> NOTES = new ConcurrentLinkedQueue<>();

  private static @Nullable Settings settings;
  private static boolean noneGiven;
  private static volatile @Nullable Transport transport;

  /** Not the exception, whose backtrace would hold on to the caller's classes. */
  private static volatile @Nullable String failure;

  private Boot() {}

  public static synchronized Settings settings() {
    if (settings == null) {
      settings = noneGiven ? Settings.of(Map.of()) : Settings.load();
    }
    return settings;
  }

  /**
   * Fixes the settings as they are now, and checks them. Returns null if all are defaults, which
   * spares a program's start the loading of their table.
   */
  public static synchronized @Nullable Settings givenSettings() {
    noneGiven = !Settings.isAnyGiven();
    return noneGiven ? null : settings();
  }

  /** Null if Ringway stands aside. Either answer holds for the life of the JVM. */
  public static @Nullable Transport transport() {
    Transport started = transport;
    return started != null ? started : start();
  }

  /**
   * Keeps an entry for {@code ringway-stats errors}. It does not start Ringway, but waits for that.
   */
  public static void note(String syndrome, String detail) {
    NOTES.add(new String[] {syndrome, detail});
    showNotes(transport);
  }

  private static void showNotes(@Nullable Transport started) {
    for (String[] note; started != null && (note = NOTES.poll()) != null; ) {
      started.errors().note(null, note[0], Source.UNKNOWN, note[1]);
    }
  }

  public static boolean hasStarted() {
    return transport != null;
  }

  /** Waits for a start that another thread has begun, so that both get the same answer. */
  private static synchronized @Nullable Transport startedMeanwhile() {
    return transport;
  }

  /** With Ringway's own permissions, since the caller is whichever code opened a channel first. */
  @SuppressWarnings("removal")
  private static @Nullable Transport start() {
    return StandAside.isNeeded()
        ? startedMeanwhile()
        : java.security.AccessController.doPrivileged(new Start());
  }

  private static final class Start implements PrivilegedAction<@Nullable Transport> {
    @Override
    public @Nullable Transport run() {
      Warnings warnings = new Warnings();
      Transport started = startOnce(warnings);
      // Only now, and with no lock held: a logger's back end may itself open channels.
      String cause = failure;
      if (cause != null) {
        StandAside.because("Ringway failed to start: " + cause);
      } else {
        for (String warning : warnings.lines) {
          new Log(settings()).warn(warning);
        }
      }
      if (started != null) {
        showNotes(started);
        started.streams().prepare();
      }
      return started;
    }
  }

  private static synchronized @Nullable Transport startOnce(Warnings warnings) {
    if (transport == null && failure == null && !StandAside.isDecided()) {
      try {
        transport = assemble(warnings);
      } catch (InvalidSettingException e) {
        throw e;
      } catch (RuntimeException | LinkageError | OutOfMemoryError | InternalError e) {
        failure = e.toString();
      }
    }
    return transport;
  }

  private static Transport assemble(Warnings warnings) {
    warnings.lines.addAll(settings().warnings());
    Services services = services(settings(), new Log(settings()), warnings);
    try {
      // Initialised here, since that takes a permission which the program's threads may lack.
      boolean unused = VirtualThreads.isCurrentVirtual();
      Devices devices = new Devices(services);
      DatagramSockets datagrams =
          new DatagramSockets(services, new DatagramDevices(services, devices));
      Path runLogs = settings().get(Setting.RUNLOG_DIR).orElse(null);
      if (runLogs != null) {
        RunLogHook.install(services, datagrams, runLogs, warnings);
      }
      if (runLogs != null || settings().get(Setting.REPORT) == ReportMode.ON) {
        UnseenWatch.install(services);
      }
      Streams streams = new Streams(services, devices, devices.openIfNeeded());
      services
          .loop()
          .after(HOUSEKEEPING_DELAY_MILLIS, new Housekeeping(services, streams, datagrams));
      ExitHook.install(services, datagrams);
      services.loop().start();
      return new Transport(
          settings(), services.stats(), services.tracer().errors(), streams, datagrams);
    } catch (RuntimeException | Error e) {
      services.stats().close();
      throw e;
    }
  }

  private static Services services(Settings settings, Log log, Warnings warnings) {
    Stats stats = StatsOpener.open(settings, warnings);
    MemoryBudget budget = new MemoryBudget(settings.get(Setting.MEMORY_LIMIT), stats);
    return new Services(settings, stats, log, new ServiceLoop(log), budget);
  }

  // Classes stand in for lambdas from here on, since linking one delays the first connect.

  private static final class Warnings implements Consumer<String> {
    final List<String> lines = new ArrayList<>();

    @Override
    public void accept(String line) {
      lines.add(line);
    }
  }

  /** The stream devices, in order of preference. */
  private static final class Devices implements Supplier<List<Device>> {
    private final Services services;
    private final @Nullable RendezvousFolder folder;
    private final OpenConnections open = new OpenConnections();
    private @Nullable ShmDevice shm;

    Devices(Services services) {
      this.services = services;
      folder = RendezvousFolder.find(services.settings());
    }

    @Nullable OpenConnections openIfNeeded() {
      return folder != null && folder.obstacle() == null ? open : null;
    }

    @Override
    public List<Device> get() {
      return folder == null
          ? List.of(shm(), new UcxDevice(services))
          : List.of(shm(), new FolderDevice(shm(), folder, open), new UcxDevice(services));
    }

    /** Streams and datagrams share its sessions. */
    synchronized ShmDevice shm() {
      if (shm == null) {
        shm = new ShmDevice(services, open);
      }
      return shm;
    }
  }

  /** The datagram devices, in the order in which they are offered a send. */
  private record DatagramDevices(Services services, Devices streams)
      implements Supplier<List<DatagramDevice>> {
    @Override
    public List<DatagramDevice> get() {
      if (StandAside.hasSecurityManager()) {
        return List.of(); // It has a say in each datagram, and only the JDK's channel asks it.
      }
      return List.of(new ShmDatagramDevice(streams.shm().sessions()), new XdpDevice(services));
    }
  }

  private record Housekeeping(Services services, Streams streams, DatagramSockets datagrams)
      implements Runnable {
    @Override
    public void run() {
      services.loop().everySecond(services.stats()::heartbeat);
      services.loop().everySecond(services.tracer()::tick);
      AccelerationSwitch.install(services, streams, datagrams);
      try {
        services.stats().removeDeadSegments();
      } catch (SecurityException ignored) {
        // A security manager has arrived since the start. Another process will tidy up.
      }
    }
  }
}
