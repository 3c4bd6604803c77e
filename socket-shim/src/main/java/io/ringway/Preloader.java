package io.ringway;

import io.ringway.internal.os.OwnThreads;
import java.util.List;

/**
 * Loads the classes of a first connection on a spare core. Reading and verifying them is most of
 * what Ringway adds to a program's start.
 *
 * <p>It runs before the program's {@code main}, so no static initialiser in the list may start the
 * JDK's networking or logging, whose properties the program may yet set.
 */
final class Preloader implements Runnable {
  /** In the order of first use, and without the classes that these bring with them. */
  static final List<String> CLASSES =
      List.of(
          "io.ringway.RingwaySelectorProvider",
          "io.ringway.internal.os.JdkProvider",
          "io.ringway.internal.boot.Boot$Start",
          "io.ringway.internal.service.Log",
          "io.ringway.internal.boot.StatsOpener",
          "io.ringway.internal.stats.Errand",
          "io.ringway.internal.stats.Stats",
          "io.ringway.internal.stats.StatsFolder",
          "io.ringway.internal.stats.Proc",
          "io.ringway.internal.stats.ProcessInfo",
          "io.ringway.internal.stats.Proc$Status",
          "io.ringway.internal.stats.Segment",
          "io.ringway.internal.stats.Protocol",
          "io.ringway.internal.stats.SocketState",
          "io.ringway.internal.stats.DataPath",
          "io.ringway.internal.stats.Layout",
          "io.ringway.internal.stats.SlotLayout",
          "io.ringway.internal.stats.Reason",
          "io.ringway.internal.stats.Fields",
          "io.ringway.internal.stats.Ledger",
          "io.ringway.internal.stats.SlotTable",
          "io.ringway.internal.stats.Reservation",
          "io.ringway.internal.stats.ErrorTable",
          "io.ringway.internal.stats.LevelRequest",
          "io.ringway.internal.service.MemoryBudget",
          "io.ringway.internal.service.Services",
          "io.ringway.internal.service.ServiceLoop",
          "io.ringway.internal.service.ServiceLoop$Life",
          "io.ringway.internal.trace.Tracer",
          "io.ringway.internal.service.TraceOutput",
          "io.ringway.internal.trace.Errors",
          "io.ringway.internal.transport.DatagramSockets",
          "io.ringway.internal.transport.Streams",
          "io.ringway.internal.transport.Transport",
          "io.ringway.internal.boot.LastStep",
          "io.ringway.internal.boot.ExitHook",
          "io.ringway.RingwaySocketChannel",
          "io.ringway.RingwaySocketChannel$Owner",
          "io.ringway.InnerKeys",
          "io.ringway.internal.stats.SocketSlot",
          "io.ringway.internal.transport.StreamTap",
          "io.ringway.internal.transport.Stream",
          "io.ringway.internal.transport.Inbound",
          "io.ringway.internal.transport.Outbound",
          "io.ringway.internal.transport.KernelSocket",
          "io.ringway.internal.transport.Spinner",
          "io.ringway.internal.transport.ChoreLock",
          "io.ringway.internal.transport.Upgrade",
          "io.ringway.internal.transport.Upgrade$Phase");

  private static boolean begun;

  private Preloader() {}

  /** Only the first call counts. */
  static synchronized void begin() {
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
