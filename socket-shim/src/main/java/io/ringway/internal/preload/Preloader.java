package io.ringway.internal.preload;

import io.ringway.internal.jdk.OwnThreads;
import java.util.List;

/**
 * Loads the classes of a first connection on a spare core. Reading and verifying them is most of
 * what Ringway adds to a program's start.
 *
 * <p>It runs before the program's {@code main}, so no static initialiser in the list may start the
 * JDK's networking or logging, whose properties the program may yet set.
 */
public final class Preloader implements Runnable {
  /** In the order of first use, and without the classes that these bring with them. */
  static final List<String> CLASSES =
      List.of(
          "io.ringway.RingwaySelectorProvider",
          "io.ringway.internal.jdk.JdkProvider",
          "io.ringway.internal.boot.Boot$Start",
          "io.ringway.internal.service.Log",
          "io.ringway.internal.boot.StatsOpener",
          "io.ringway.internal.stats.writer.Errand",
          "io.ringway.internal.stats.writer.Stats",
          "io.ringway.internal.stats.parser.StatsFolder",
          "io.ringway.internal.stats.Proc",
          "io.ringway.internal.stats.ProcessInfo",
          "io.ringway.internal.stats.Proc$Status",
          "io.ringway.internal.stats.writer.Segment",
          "io.ringway.internal.stats.Protocol",
          "io.ringway.internal.stats.SocketState",
          "io.ringway.internal.stats.DataPath",
          "io.ringway.internal.stats.format.Layout",
          "io.ringway.internal.stats.format.SlotLayout",
          "io.ringway.internal.stats.Reason",
          "io.ringway.internal.stats.format.Fields",
          "io.ringway.internal.stats.writer.Ledger",
          "io.ringway.internal.stats.writer.SlotTable",
          "io.ringway.internal.stats.writer.Reservation",
          "io.ringway.internal.stats.writer.PeerTable",
          "io.ringway.internal.stats.writer.PortTable",
          "io.ringway.internal.stats.writer.ErrorTable",
          "io.ringway.internal.stats.OwnerRequest",
          "io.ringway.internal.service.MemoryBudget",
          "io.ringway.internal.service.DefaultLimit",
          "io.ringway.internal.service.Services",
          "io.ringway.internal.service.ServiceLoop",
          "io.ringway.internal.service.ServiceLoop$Life",
          "io.ringway.internal.trace.Tracer",
          "io.ringway.internal.service.TraceOutput",
          "io.ringway.internal.trace.Errors",
          "io.ringway.internal.boot.Boot$Devices",
          "io.ringway.internal.service.RendezvousFolder",
          "io.ringway.internal.spi.OpenConnections",
          "io.ringway.internal.boot.Boot$DatagramDevices",
          "io.ringway.internal.udp.DatagramSockets",
          "io.ringway.internal.boot.Boot$Housekeeping",
          "io.ringway.internal.tcp.Streams",
          "io.ringway.internal.spi.ConnectionHistory",
          "io.ringway.internal.boot.Transport",
          "io.ringway.internal.boot.LastStep",
          "io.ringway.internal.boot.ExitHook",
          "io.ringway.internal.channel.RingwaySocketChannel",
          "io.ringway.internal.channel.RingwaySocketChannel$Owner",
          "io.ringway.internal.tcp.ConnectTimer",
          "io.ringway.internal.selector.InnerKeys",
          "io.ringway.internal.stats.writer.SocketSlot",
          "io.ringway.internal.tcp.StreamTap",
          "io.ringway.internal.tcp.Stream",
          "io.ringway.internal.tcp.Inbound",
          "io.ringway.internal.tcp.Outbound",
          "io.ringway.internal.tcp.ChannelSocket",
          "io.ringway.internal.waiting.Spinner",
          "io.ringway.internal.waiting.ChoreLock",
          "io.ringway.internal.tcp.Upgrade",
          "io.ringway.internal.tcp.Upgrade$Phase",
          "io.ringway.internal.tcp.Ending",
          "io.ringway.internal.config.Setting");

  private static boolean begun;

  private Preloader() {}

  /** Only the first call counts. */
  public static synchronized void begin() {
    if (!begun && Runtime.getRuntime().availableProcessors() > 1) {
      begun = true;
      try {
        OwnThreads.create("ringway-preload", new Preloader()).start();
      } catch (OutOfMemoryError | SecurityException noThread) {
        // The classes load when they are needed.
      }
    }
  }

  @Override
  public void run() {
    for (String name : CLASSES) {
      try {
        Class.forName(name);
      } catch (ClassNotFoundException
          | LinkageError
          | OutOfMemoryError
          | SecurityException ignored) {
        // Whoever needs the class will meet the same failure, and can report it.
      }
    }
  }
}
