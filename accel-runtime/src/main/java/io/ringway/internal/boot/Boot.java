package io.ringway.internal.boot;

import io.ringway.internal.config.Setting;
import io.ringway.internal.config.Settings;
import io.ringway.internal.device.shm.ShmDatagramDevice;
import io.ringway.internal.device.shm.ShmDevice;
import io.ringway.internal.device.ucx.UcxDevice;
import io.ringway.internal.device.xdp.XdpDevice;
import io.ringway.internal.service.Log;
import io.ringway.internal.service.MemoryBudget;
import io.ringway.internal.service.ServiceLoop;
import io.ringway.internal.service.Services;
import io.ringway.internal.stats.Stats;
import io.ringway.internal.transport.DatagramDevice;
import io.ringway.internal.transport.Device;
import io.ringway.internal.transport.Transport;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The process's settings and transport, each made on first use. A bad setting throws each time. */
public final class Boot {
  /** Long enough not to compete for a core with the first connect. */
  private static final long HOUSEKEEPING_DELAY_MILLIS = 200;

  private static @Nullable Settings settings;
  private static volatile @Nullable Transport transport;

  private Boot() {}

  public static synchronized Settings settings() {
    if (settings == null) {
      settings = Settings.load();
    }
    return settings;
  }

  public static Transport transport() {
    Transport started = transport;
    return started != null ? started : start();
  }

  private static Transport start() {
    Warnings warnings = new Warnings();
    Log log = new Log(settings());
    Transport started = startOnce(log, warnings);
    // Only now, and with no lock held: a logger's back end may itself open channels.
    for (String warning : warnings.lines) {
      log.warn(warning);
    }
    started.prepare();
    return started;
  }

  private static synchronized Transport startOnce(Log log, Warnings warnings) {
    Transport started = transport;
    if (started == null) {
      warnings.lines.addAll(settings().warnings());
      Services services = services(settings(), log, warnings);
      Devices devices = new Devices(services);
      started = new Transport(services, devices, new DatagramDevices(services, devices));
      Path runLogs = settings().get(Setting.RUNLOG_DIR).orElse(null);
      if (runLogs != null) {
        RunLogHook.install(services, started, runLogs, warnings);
      }
      transport = started;
      services.loop().after(HOUSEKEEPING_DELAY_MILLIS, new Housekeeping(services));
      services.loop().start();
      ExitHook.install(services, started);
    }
    return started;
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
    private @Nullable ShmDevice shm;

    Devices(Services services) {
      this.services = services;
    }

    @Override
    public List<Device> get() {
      return List.of(shm(), new UcxDevice(services));
    }

    /** Streams and datagrams share its sessions. */
    synchronized ShmDevice shm() {
      if (shm == null) {
        shm = new ShmDevice(services);
      }
      return shm;
    }
  }

  /** The datagram devices, in the order in which they are offered a send. */
  private record DatagramDevices(Services services, Devices streams)
      implements Supplier<List<DatagramDevice>> {
    @Override
    public List<DatagramDevice> get() {
      return List.of(new ShmDatagramDevice(streams.shm()), new XdpDevice(services));
    }
  }

  private record Housekeeping(Services services) implements Runnable {
    @Override
    public void run() {
      services.loop().everySecond(services.stats()::heartbeat);
      services.loop().everySecond(services.tracer()::tick);
      services.stats().removeDeadSegments();
    }
  }
}
