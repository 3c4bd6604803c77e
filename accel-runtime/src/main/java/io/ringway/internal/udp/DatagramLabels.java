package io.ringway.internal.udp;

import io.ringway.internal.spi.DatagramBinding;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.DataPath;
import io.ringway.internal.stats.Protocol;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.SocketState;
import io.ringway.internal.stats.writer.SocketSlot;
import io.ringway.internal.stats.writer.Stats;
import java.util.EnumSet;
import java.util.Set;

/** The path and the reason that a datagram socket shows, on which several devices have a say. */
final class DatagramLabels {
  private static final Set<Reason> XDP_REFUSALS =
      EnumSet.range(Reason.XDP_NO_INTERFACE, Reason.XDP_UNSUPPORTED);

  /** These are true of most sockets on a wire, and must not hide why XDP was refused. */
  private static final Set<Reason> NOT_FOR_SHARED_MEMORY =
      EnumSet.of(Reason.SHORT_CONNECTION, Reason.MULTICAST, Reason.BROADCAST, Reason.SHARED_PORT);

  final SocketSlot counters;

  private DataPath path = DataPath.KERNEL;
  private Reason reason;
  private boolean closed;

  DatagramLabels(Stats stats, DatagramBinding binding, Reason reason) {
    this.reason = reason;
    counters =
        stats.openSocket(Protocol.UDP, stateOf(binding), binding.local(), binding.remote(), reason);
  }

  void show(DatagramBinding binding) {
    counters.addresses(binding.local(), binding.remote());
    counters.state(stateOf(binding));
  }

  synchronized void enterPath(DataPath entered) {
    show(entered, Reason.NONE);
  }

  synchronized void leavePath(DataPath left, Reason why) {
    if (path == left || path == DataPath.KERNEL) {
      show(DataPath.KERNEL, why);
    }
  }

  /** That one peer is remote says less than anything else that is known. */
  synchronized void explain(Reason why) {
    if (path == DataPath.KERNEL
        && (why != Reason.REMOTE_PEER || reason == Reason.SHORT_CONNECTION)) {
      show(path, why);
    }
  }

  /** Asks under the monitor, so that the last of two callers shows the latest state. */
  synchronized void showHold(DatagramSockets process) {
    counters.holdOnKernel(process.isHeldOnKernel() ? Reason.ACCELERATION_OFF : Reason.NONE);
  }

  synchronized void addQueuedBytes(long change) {
    if (!closed) {
      counters.add(Counter.RX_QUEUED_BYTES, change);
    }
  }

  synchronized void close() {
    closed = true;
    counters.close();
  }

  private void show(DataPath newPath, Reason newReason) {
    if (XDP_REFUSALS.contains(reason) && NOT_FOR_SHARED_MEMORY.contains(newReason)) {
      return;
    }
    path = newPath;
    reason = newReason;
    counters.path(newPath);
    counters.reason(newReason);
  }

  private static SocketState stateOf(DatagramBinding binding) {
    return binding.remote() == null ? SocketState.BOUND : SocketState.CONNECTED;
  }
}
