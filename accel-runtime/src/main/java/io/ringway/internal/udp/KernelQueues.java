package io.ringway.internal.udp;

import io.ringway.internal.jdk.OwnThreads;
import io.ringway.internal.os.SocketDrops;
import io.ringway.internal.os.UdpTable;
import io.ringway.internal.service.Services;
import io.ringway.internal.stats.writer.SocketSlot;
import io.ringway.internal.stats.writer.Stats;
import java.io.IOException;
import java.nio.channels.DatagramChannel;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Decides when and how to ask the kernel for the drops of this process's sockets. The native
 * bindings answer in one system call, but are slow to load. Until they have, /proc answers, on a
 * thread of Ringway's, and only about a queue that may have overflowed.
 */
final class KernelQueues {
  /** With more sockets, asking whether the host has dropped anything is the cheaper first step. */
  private static final int FEW_SOCKETS = 64;

  /** After so many readings of /proc the bindings are worth their loading. */
  private static final int READINGS_BEFORE_LOADING = 16;

  private static final Duration READING_PATIENCE = Duration.ofSeconds(1);

  private final Services services;
  private final boolean upgradesAreOff;
  private final Set<KernelQueue> open = ConcurrentHashMap.newKeySet();
  private final AtomicInteger readings = new AtomicInteger();
  private final AtomicLong unreadAtExit = new AtomicLong();
  private volatile @Nullable SocketDrops bindings;

  // The service thread's alone.
  private long hostErrors = SocketDrops.UNKNOWN;
  private boolean triedToLoad;

  KernelQueues(Services services, boolean upgradesAreOff) {
    this.services = services;
    this.upgradesAreOff = upgradesAreOff;
    services.loop().execute(() -> services.loop().everySecond(this::tick));
  }

  KernelQueue open(DatagramChannel kernel, SocketSlot owner, boolean inherited) {
    KernelQueue queue = new KernelQueue(this, kernel, owner, inherited);
    open.add(queue);
    return queue;
  }

  void forget(KernelQueue queue) {
    open.remove(queue);
  }

  Stats stats() {
    return services.stats();
  }

  /** What a closing thread, which may be an event loop, can ask. Null if it need not ask. */
  @Nullable SocketDrops sourceAtClose(boolean mayHaveOverflowed) {
    SocketDrops loaded = bindings;
    return loaded != null || !mayHaveOverflowed ? loaded : this::readOnAnotherThread;
  }

  /** Not on the service thread, which may be loading the bindings just now. */
  private long readOnAnotherThread(int descriptor) {
    AtomicLong drops = new AtomicLong(SocketDrops.UNKNOWN);
    Runnable read = () -> drops.set(newTable().of(descriptor));
    try {
      OwnThreads.runToEnd(OwnThreads.create("ringway-drops", read), READING_PATIENCE);
    } catch (OutOfMemoryError | SecurityException noThreadToBeHad) {
      return SocketDrops.UNKNOWN;
    }
    return drops.get();
  }

  /** Brings every open socket's count up to date. Not for the program's threads. */
  void lookAtAll() {
    if (!open.isEmpty()) {
      SocketDrops loaded = bindings;
      SocketDrops source = loaded != null ? loaded : newTable();
      open.forEach(queue -> queue.look(source));
    }
  }

  /** For when the program will read no more. */
  void discardAtExit() {
    open.forEach(KernelQueue::discardAtExit);
  }

  void addUnreadAtExit(long datagrams) {
    unreadAtExit.addAndGet(datagrams);
  }

  /** How many of the discards came after the exit had begun. */
  long unreadAtExit() {
    return unreadAtExit.get();
  }

  private void tick() {
    boolean worthAsking =
        open.size() > FEW_SOCKETS || open.stream().anyMatch(KernelQueue::mayHaveOverflowed);
    if (!worthAsking) {
      return;
    }
    // So that a busy socket's close finds them loaded.
    boolean load = !triedToLoad && !upgradesAreOff && open.stream().anyMatch(KernelQueue::wasBusy);
    if (hostHasDroppedMore()) {
      lookAtAll();
    }
    if (load) {
      loadBindings();
    }
  }

  private boolean hostHasDroppedMore() {
    long before = hostErrors;
    hostErrors = UdpTable.receiveErrors();
    return hostErrors != before || hostErrors == SocketDrops.UNKNOWN;
  }

  private SocketDrops newTable() {
    if (readings.incrementAndGet() % READINGS_BEFORE_LOADING == 0) {
      services.loop().execute(this::loadBindings);
    }
    return new UdpTable();
  }

  private void loadBindings() {
    triedToLoad = true;
    try {
      bindings = SocketDrops.load();
    } catch (IOException ignored) {
      // /proc goes on answering.
    }
  }
}
