package io.ringway.reader.live;

import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.DataPath;
import io.ringway.internal.stats.Protocol;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.SocketState;
import io.ringway.internal.stats.parser.Snapshot;
import io.ringway.internal.stats.unseen.Survey;
import io.ringway.internal.stats.writer.Slot;
import io.ringway.internal.stats.writer.SocketSlot;
import io.ringway.internal.stats.writer.Stats;
import io.ringway.reader.source.Failure;
import io.ringway.reader.source.Folders;
import io.ringway.reader.source.Found;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A real segment under a chosen name, whose readings are exactly one second apart. */
final class Program {
  static final UnseenTraffic NOTHING_UNSEEN =
      UnseenTraffic.first(new Survey("", "", Map.of(), ""), 0);

  final Stats stats;
  private final Found found;
  private Snapshot last;

  Program(Path folder, String name) throws Failure {
    String command = System.setProperty("sun.java.command", name);
    try {
      stats = Stats.open(Optional.of(folder), 64, System.err::println);
    } finally {
      System.setProperty("sun.java.command", command);
    }
    found = Folders.named(List.of(folder)).read().found().get(0);
    last = readAt(0);
  }

  static InetSocketAddress address(int port) {
    return new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
  }

  /** A connection that has sent some bytes: past the kernel if nothing holds it there. */
  SocketSlot socket(int localPort, int remotePort, Reason reason, long sent) {
    SocketSlot socket =
        stats.openSocket(
            Protocol.TCP, SocketState.CONNECTED, address(localPort), address(remotePort), reason);
    if (reason == Reason.NONE) {
      socket.path(DataPath.SHM);
    }
    socket.add(
        reason == Reason.NONE ? Counter.TX_ACCELERATED_BYTES : Counter.TX_KERNEL_BYTES, sent);
    return socket;
  }

  Slot pool(long used, long size) {
    Slot pool = stats.openPool("ring memory", "ringway.memory.limit");
    pool.set(Counter.POOL_SIZE, size);
    pool.set(Counter.POOL_IN_USE, used);
    pool.set(Counter.POOL_HIGH_MARK, used);
    return pool;
  }

  Activity nextSecond() throws Failure {
    return nextSecond(NOTHING_UNSEEN);
  }

  Activity nextSecond(UnseenTraffic unseen) throws Failure {
    Snapshot earlier = last;
    last = readAt(earlier.nanoTime() + 1_000_000_000);
    return new Activity(found, new Sample(earlier, last), unseen);
  }

  private Snapshot readAt(long nanoTime) throws Failure {
    Snapshot now = found.read();
    return new Snapshot(
        now.process(), nanoTime, now.counters(), now.totals(), now.rows(), now.reasons());
  }
}
