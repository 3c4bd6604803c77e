package io.ringway.internal.udp;

import io.ringway.internal.jdk.AfterShutdownHooks;
import io.ringway.internal.jdk.JdkDatagramSocket;
import io.ringway.internal.jdk.JdkInternals;
import io.ringway.internal.os.SocketDrops;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.report.ExitReport;
import io.ringway.internal.stats.writer.Slot;
import io.ringway.internal.stats.writer.SocketSlot;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.nio.channels.DatagramChannel;
import org.jspecify.annotations.Nullable;

/**
 * Counts what one bound socket loses in the kernel: the datagrams that found no room, and those
 * that are thrown away unread. The stats show the queue as a ring, from its first loss on. The
 * monitor keeps the socket from closing, so that its descriptor cannot become another's.
 */
final class KernelQueue {
  // What the kernel charges a datagram against the queue's room depends on the driver's buffers.
  private static final int LEAST_CHARGE_BYTES = 256;
  private static final int MOST_OVERHEAD_BYTES = 4 << 10;
  private static final int MOST_CHARGE_BYTES = 100 << 10;

  private final KernelQueues all;
  private final DatagramChannel kernel;
  private final SocketSlot owner;
  private final boolean inherited;

  /** At least what all received datagrams were charged. Written under the receive lock. */
  private volatile long receivedCharge;

  // Guarded by this.
  private long discardedCharge;
  private long chargeAtLastLook;
  private long leastRoomBytes = Long.MAX_VALUE;
  private long mostRoomBytes;
  private int dropsAtLastLook;
  private @Nullable Slot counters;
  private boolean closed;

  /** An inherited socket may outlive this process in another, so nothing is taken from it. */
  KernelQueue(KernelQueues all, DatagramChannel kernel, SocketSlot owner, boolean inherited) {
    this.all = all;
    this.kernel = kernel;
    this.owner = owner;
    this.inherited = inherited;
  }

  /** Linux allows twice the size that Java reports. */
  synchronized void onReceiveBuffer(int bytes) {
    leastRoomBytes = Math.min(leastRoomBytes, 2L * bytes);
    mostRoomBytes = Math.max(mostRoomBytes, 2L * bytes);
  }

  /** A datagram that filled the program's buffer may have been of any length. */
  @SuppressWarnings("NonAtomicVolatileUpdate") // One thread at a time receives.
  void onReceived(int bytes, boolean filledBuffer) {
    receivedCharge += filledBuffer ? MOST_CHARGE_BYTES : 2L * bytes + MOST_OVERHEAD_BYTES;
  }

  /** Whether enough has passed through the queue, since the last look, to have filled it. */
  synchronized boolean wasBusy() {
    long charge = charge() - chargeAtLastLook;
    return charge > 0 && charge + MOST_CHARGE_BYTES > leastRoomBytes;
  }

  synchronized boolean mayHaveOverflowed() {
    return !closed && (JdkDatagramSocket.hasDatagram(kernel) || wasBusy());
  }

  /** Copies the kernel's count. The source is asked with no lock held, since it may be slow. */
  void look(SocketDrops source) {
    long charge;
    synchronized (this) {
      charge = charge();
    }
    int descriptor = JdkInternals.descriptorOf(kernel);
    long drops = descriptor < 0 ? SocketDrops.UNKNOWN : source.of(descriptor);
    synchronized (this) {
      // If the socket is still open, the descriptor was its own throughout.
      if (drops != SocketDrops.UNKNOWN && !closed && kernel.isOpen()) {
        // The count wraps, and another thread's later reading may have come in first.
        int more = Math.max(0, (int) drops - dropsAtLastLook);
        dropsAtLastLook += more;
        chargeAtLastLook = Math.max(chargeAtLastLook, charge);
        count(Counter.RING_KERNEL_DROPS, more);
      }
    }
  }

  /** The JDK's connect empties the queue, unless it fails. No thread may be receiving. */
  synchronized void beforeConnect(SocketAddress remote) {
    if (!closed && JdkDatagramSocket.hasDatagram(kernel) && wouldConnect(remote)) {
      discard(false);
    }
  }

  /** Tries it on a spare socket, since only the kernel knows its routes. */
  private boolean wouldConnect(SocketAddress remote) {
    try {
      var local = ((InetSocketAddress) kernel.getLocalAddress()).getAddress();
      var family =
          local instanceof Inet6Address
              ? StandardProtocolFamily.INET6
              : StandardProtocolFamily.INET;
      try (DatagramChannel spare = kernel.provider().openDatagramChannel(family)) {
        var broadcast = StandardSocketOptions.SO_BROADCAST;
        spare.setOption(broadcast, kernel.getOption(broadcast));
        spare.bind(new InetSocketAddress(local, 0)).connect(remote);
        return true;
      }
    } catch (IOException | RuntimeException refused) {
      return false;
    }
  }

  /** For when the program will read no more. */
  synchronized void discardAtExit() {
    if (!closed) {
      discard(true);
    }
  }

  /** Counts for the last time, just before the socket closes. A second call waits for the first. */
  synchronized void close() {
    if (closed) {
      return;
    }
    try {
      discard(true);
      SocketDrops source = all.sourceAtClose(wasBusy() || inherited);
      if (source != null) {
        look(source);
      }
    } finally {
      closed = true;
      all.forget(this);
      if (counters != null) {
        counters.close();
      }
    }
  }

  /** Takes no more than the queue can hold, or a flood would keep this going for ever. */
  private void discard(boolean forGood) {
    int most = (int) (mostRoomBytes / LEAST_CHARGE_BYTES) + 1;
    int unread = inherited ? 0 : JdkDatagramSocket.discard(kernel, most, forGood);
    discardedCharge += (long) unread * MOST_CHARGE_BYTES;
    count(Counter.RING_KERNEL_DISCARDS, unread);
    if (unread > 0 && AfterShutdownHooks.hasExitBegun()) {
      all.addUnreadAtExit(unread);
    }
  }

  private long charge() {
    return receivedCharge + discardedCharge;
  }

  private void count(Counter counter, long datagrams) {
    if (datagrams > 0) {
      if (counters == null) {
        counters = all.stats().openRing(owner, ExitReport.KERNEL_QUEUE);
      }
      counters.add(counter, datagrams);
    }
  }
}
