package io.ringway;

import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Protocol;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.SocketSlot;
import io.ringway.internal.stats.SocketState;
import io.ringway.internal.stats.Stats;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.DatagramChannel;
import java.nio.channels.ServerSocketChannel;
import org.jspecify.annotations.Nullable;

/**
 * The stats of a listener or datagram socket, which appear once it has an Internet address. The
 * lock gives each counter its one writer, and costs little beside the system call being counted.
 */
final class KernelSlot {
  private final Stats stats;
  private volatile @Nullable SocketSlot slot;
  private boolean released;

  KernelSlot(Stats stats) {
    this.stats = stats;
  }

  boolean isShown() {
    return slot != null;
  }

  void showListener(ServerSocketChannel channel) {
    try {
      if (channel.getLocalAddress() instanceof InetSocketAddress local) {
        show(Protocol.TCP, SocketState.LISTENING, local, null, Reason.NONE);
      }
    } catch (IOException ignored) {
      // Closed meanwhile, so there is nothing to show.
    }
  }

  void showDatagrams(DatagramChannel channel) {
    try {
      if (channel.getLocalAddress() instanceof InetSocketAddress local) {
        var remote = (InetSocketAddress) channel.getRemoteAddress();
        SocketState state = remote == null ? SocketState.BOUND : SocketState.CONNECTED;
        show(Protocol.UDP, state, local, remote, Reason.UNSUPPORTED_CHANNEL);
      }
    } catch (IOException ignored) {
      // Closed meanwhile, so there is nothing to show.
    }
  }

  private synchronized void show(
      Protocol protocol,
      SocketState state,
      InetSocketAddress local,
      @Nullable InetSocketAddress remote,
      Reason reason) {
    if (slot != null) {
      slot.addresses(local, remote);
      slot.state(state);
    } else if (!released) {
      slot = stats.openSocket(protocol, state, local, remote, reason);
    }
  }

  /** Counts a datagram of this many bytes, or a call that would have blocked. */
  synchronized void countReceive(boolean received, long bytes) {
    if (slot != null) {
      slot.add(received ? Counter.RX_KERNEL_PACKETS : Counter.RX_WOULD_BLOCK, 1);
      slot.add(Counter.RX_KERNEL_BYTES, bytes);
    }
  }

  synchronized void countSend(boolean sent, long bytes) {
    if (slot != null) {
      slot.add(sent ? Counter.TX_KERNEL_PACKETS : Counter.TX_WOULD_BLOCK, 1);
      slot.add(Counter.TX_KERNEL_BYTES, bytes);
    }
  }

  synchronized void release() {
    released = true;
    if (slot != null) {
      slot.close();
      slot = null;
    }
  }
}
