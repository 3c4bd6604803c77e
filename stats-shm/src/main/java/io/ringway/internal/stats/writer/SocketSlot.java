package io.ringway.internal.stats.writer;

import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.DataPath;
import io.ringway.internal.stats.Protocol;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.Scope;
import io.ringway.internal.stats.SocketState;
import io.ringway.internal.stats.format.Fields;
import io.ringway.internal.stats.format.Layout.SlotHeader;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A socket's counters and labels. Any thread may set a label; after close that does nothing. */
@SuppressWarnings("EnumOrdinal") // The segment names each code, so the order may change.
public final class SocketSlot extends Slot {
  /** A handshake that fails this soon before a close was cut off by the peer's close. */
  private static final long CLOSING_NANOS = 250_000_000;

  // Guarded by the ledger. Kept here too because the slot's memory may pass to another socket.
  long id;
  Protocol protocol = Protocol.TCP;
  Reason reason = Reason.NONE;
  @Nullable InetSocketAddress local;
  @Nullable InetSocketAddress remote;
  boolean listening;
  boolean accepted;
  int portEntry = PortTable.NO_ENTRY;
  private @Nullable Long firstFailureNanos;

  // A hold hides these two, which show again when it ends.
  private DataPath pathUnlessHeld = DataPath.KERNEL;
  private Reason reasonUnlessHeld = Reason.NONE;
  private Reason hold = Reason.NONE;

  // Null unless the run log is on.
  final @Nullable SizeCounts receivedSizes;
  final @Nullable SizeCounts sentSizes;

  SocketSlot(Ledger ledger, int index, ByteBuffer memory, @Nullable SocketCensus census) {
    super(ledger, Scope.SOCKET, index, memory);
    receivedSizes = census == null ? null : census.newReceivedSizes();
    sentSizes = census == null ? null : census.newSentSizes();
  }

  @Override
  public @Nullable ByteBuffer plainMemory() {
    return receivedSizes == null ? super.plainMemory() : null;
  }

  /** Counts one read or datagram that did not come through the kernel. */
  public void countAcceleratedRead(long bytes) {
    add(Counter.RX_ACCELERATED_BYTES, bytes);
    add(Counter.RX_ACCELERATED_PACKETS, 1);
    recordReceived(bytes);
  }

  public void countAcceleratedWrite(long bytes) {
    add(Counter.TX_ACCELERATED_BYTES, bytes);
    add(Counter.TX_ACCELERATED_PACKETS, 1);
    recordSent(bytes);
  }

  /** Notes the size of a read or datagram for the run log. By whoever counts the packet. */
  public void recordReceived(long bytes) {
    if (receivedSizes != null) {
      receivedSizes.record(bytes);
    }
  }

  public void recordSent(long bytes) {
    if (sentSizes != null) {
      sentSizes.record(bytes);
    }
  }

  /** The number by which readers know this socket. */
  public long id() {
    synchronized (ledger) {
      return id;
    }
  }

  public void path(DataPath path) {
    synchronized (ledger) {
      pathUnlessHeld = path;
      showPathAndReason();
    }
  }

  public void reason(Reason reason) {
    synchronized (ledger) {
      if (reason == Reason.HANDSHAKE_FAILED && firstFailureNanos == null) {
        firstFailureNanos = System.nanoTime();
      }
      reasonUnlessHeld = reason;
      showPathAndReason();
    }
  }

  /** Shows the socket on the kernel for this reason alone, until {@link Reason#NONE} is given. */
  public void holdOnKernel(Reason why) {
    synchronized (ledger) {
      if (hold == Reason.NONE && why != Reason.NONE && !closed) {
        ledger.countHold();
      }
      hold = why;
      showPathAndReason();
    }
  }

  private void showPathAndReason() {
    boolean held = hold != Reason.NONE;
    reason = held ? hold : reasonUnlessHeld;
    label(SlotHeader.PATH, held ? DataPath.KERNEL : pathUnlessHeld);
    label(SlotHeader.REASON, reason);
  }

  public void state(SocketState state) {
    label(SlotHeader.STATE, state);
  }

  public void addresses(InetSocketAddress local, @Nullable InetSocketAddress remote) {
    synchronized (ledger) {
      if (!closed) {
        this.local = local;
        this.remote = remote;
        beginChange();
        copyIdentityTo(this);
        endChange();
      }
    }
  }

  /** At close: a connection that ended in the middle of its upgrade was too short for one. */
  void settleReason(long nowNanos) {
    boolean cutOff =
        reason == Reason.HANDSHAKE_FAILED
            && firstFailureNanos != null
            && nowNanos - firstFailureNanos < CLOSING_NANOS;
    if (cutOff || reason == Reason.UPGRADING || reason == Reason.RING_READY) {
      reason = Reason.SHORT_CONNECTION;
    }
  }

  /** Marks a slot, this one or a ring's, as belonging to this socket. */
  void copyIdentityTo(Slot slot) {
    slot.memory.putLong(SlotHeader.SOCKET_ID, id);
    slot.memory.put(SlotHeader.PROTOCOL, (byte) protocol.ordinal());
    Fields.putAddress(slot.memory, SlotHeader.LOCAL, local);
    Fields.putAddress(slot.memory, SlotHeader.REMOTE, remote);
  }

  private void label(int field, Enum<?> value) {
    synchronized (ledger) {
      if (!closed) {
        memory.put(field, (byte) value.ordinal());
      }
    }
  }
}
