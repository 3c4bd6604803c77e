package io.ringway.reader;

import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.DataPath;
import io.ringway.internal.stats.Protocol;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.SocketState;
import io.ringway.internal.stats.writer.SocketSlot;
import io.ringway.internal.stats.writer.Stats;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** A process that has had 50,000 short connections, and counts a known rate until stdin ends. */
public final class SteadyWriter {
  static final long BYTES_PER_SECOND = 10_000_000;
  static final int SHORT_CONNECTIONS = 50_000;

  private SteadyWriter() {}

  public static void main(String[] args) throws Exception {
    Stats stats = Stats.open(Optional.of(Path.of(args[0])), 16_384, System.err::println);
    for (int i = 0; i < SHORT_CONNECTIONS; i++) {
      SocketSlot socket = socket(stats, 7000, Reason.SHORT_CONNECTION);
      socket.add(Counter.TX_KERNEL_BYTES, 100);
      socket.close();
    }
    SocketSlot socket = socket(stats, 7000, Reason.NONE);
    socket.path(DataPath.SHM);
    Thread pacer = new Thread(() -> count(socket));
    pacer.setDaemon(true);
    pacer.start();
    System.out.println("ready");
    System.in.transferTo(System.out);
    stats.close();
  }

  public static SocketSlot socket(Stats stats, int port, Reason reason) {
    return stats.openSocket(
        Protocol.TCP,
        SocketState.CONNECTED,
        new InetSocketAddress(InetAddress.getLoopbackAddress(), port),
        new InetSocketAddress(InetAddress.getLoopbackAddress(), 41_000),
        reason);
  }

  /** Follows the clock, so that being descheduled loses nothing. */
  private static void count(SocketSlot socket) {
    long start = System.nanoTime();
    for (long elapsed = 0;
        elapsed < TimeUnit.MINUTES.toNanos(5);
        elapsed = System.nanoTime() - start) {
      socket.set(Counter.RX_ACCELERATED_BYTES, (long) (elapsed / 1e9 * BYTES_PER_SECOND));
      LockSupport.parkNanos(1_000_000);
    }
  }
}
