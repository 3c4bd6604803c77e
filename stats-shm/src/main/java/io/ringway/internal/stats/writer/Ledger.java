package io.ringway.internal.stats.writer;

import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.DataPath;
import io.ringway.internal.stats.Protocol;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.Scope;
import io.ringway.internal.stats.SocketState;
import io.ringway.internal.stats.format.Fields;
import io.ringway.internal.stats.format.Layout.ReasonRecord;
import io.ringway.internal.stats.format.Layout.RegionType;
import io.ringway.internal.stats.format.Layout.SlotHeader;
import io.ringway.internal.stats.format.SlotLayout;
import io.ringway.internal.stats.report.Anomaly;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Opens and closes slots, and accounts for whatever is in none. Its monitor guards all of that. */
@SuppressWarnings("EnumOrdinal") // The segment describes its own order, so that may change.
final class Ledger {
  /** What the segment already holds of a slot in private memory. */
  private static final class Published {
    final long[] values = new long[Counter.values().length];
    @Nullable Reason reason;
    long kernelBytes;
  }

  private final ByteBuffer memory;
  private final int totalsOffset;
  private final int reasonsOffset;
  private final SlotTable sockets;
  private final SlotTable rings;
  private final SlotTable pools;
  private final SlotTable selectors;
  private final SlotTable closedRings;
  private final SlotTable closedPools;
  private final Map<Slot, Published> unlisted = new HashMap<>();
  private final PeerTable peers;
  private final PortTable ports;
  private final Map<Integer, Integer> listenersByPort = new HashMap<>();
  private long lastId;
  private @Nullable SocketCensus census;

  Ledger(Segment segment) {
    memory = segment.memory;
    totalsOffset = segment.offset(RegionType.TOTALS);
    reasonsOffset = segment.offset(RegionType.REASONS);
    sockets = new SlotTable(segment, RegionType.SOCKETS);
    rings = new SlotTable(segment, RegionType.RINGS);
    pools = new SlotTable(segment, RegionType.POOLS);
    selectors = new SlotTable(segment, RegionType.SELECTORS);
    closedRings = new SlotTable(segment, RegionType.CLOSED_RINGS);
    closedPools = new SlotTable(segment, RegionType.CLOSED_POOLS);
    peers = new PeerTable(segment);
    ports = new PortTable(segment);
  }

  synchronized SocketSlot openSocket(
      Protocol protocol,
      SocketState state,
      InetSocketAddress local,
      @Nullable InetSocketAddress remote,
      Reason reason) {
    int index = sockets.take();
    SocketSlot socket = new SocketSlot(this, index, sockets.memory(index), census);
    socket.id = beginOpen(socket);
    socket.protocol = protocol;
    socket.local = local;
    socket.remote = remote;
    if (state == SocketState.LISTENING) {
      socket.listening = true;
      countListener(local, 1);
    } else if (protocol == Protocol.TCP && remote != null) {
      socket.accepted = listenersByPort.containsKey(local.getPort());
      socket.portEntry = ports.opened(local.getPort(), remote.getPort());
    }
    socket.memory.put(SlotHeader.ACCEPTED, (byte) (socket.accepted ? 1 : 0));
    socket.copyIdentityTo(socket);
    socket.state(state);
    socket.path(DataPath.KERNEL);
    socket.reason(reason);
    socket.endChange();
    addToTotal(Counter.SOCKETS_OPENED, 1);
    countOpenSocket(socket, 1);
    if (census != null) {
      census.opened(socket);
    }
    return socket;
  }

  synchronized Slot openRing(SocketSlot owner, String manager, @Nullable InetSocketAddress peer) {
    Slot ring = beginOpen(Scope.RING);
    owner.copyIdentityTo(ring);
    if (peer != null) {
      Fields.putAddress(ring.memory, SlotHeader.REMOTE, peer);
    }
    Fields.putText(ring.memory, SlotHeader.NAME, SlotHeader.NAME_BYTES, manager);
    ring.endChange();
    return ring;
  }

  @SuppressWarnings("EnumOrdinal") // The segment names each code.
  synchronized Slot openQueue(String name) {
    Slot queue = beginOpen(Scope.RING);
    queue.memory.putLong(SlotHeader.SOCKET_ID, 0);
    queue.memory.put(SlotHeader.PROTOCOL, (byte) Protocol.UDP.ordinal());
    Fields.putAddress(queue.memory, SlotHeader.LOCAL, null);
    Fields.putAddress(queue.memory, SlotHeader.REMOTE, null);
    Fields.putText(queue.memory, SlotHeader.NAME, SlotHeader.NAME_BYTES, name);
    queue.endChange();
    return queue;
  }

  synchronized Slot openPool(String name, String setting) {
    Slot pool = beginOpen(Scope.POOL);
    Fields.putText(pool.memory, SlotHeader.NAME, SlotHeader.NAME_BYTES, name);
    Fields.putText(pool.memory, SlotHeader.SETTING, SlotHeader.SETTING_BYTES, setting);
    pool.endChange();
    return pool;
  }

  synchronized Slot openSelector() {
    Slot selector = beginOpen(Scope.SELECTOR);
    selector.endChange();
    return selector;
  }

  synchronized void close(Slot slot) {
    if (slot.closed) {
      return;
    }
    slot.closed = true;
    if (slot instanceof SocketSlot socket) {
      socket.settleReason(System.nanoTime());
      countOpenSocket(socket, -1);
      ports.closed(socket.portEntry);
      if (socket.listening && socket.local != null) {
        countListener(socket.local, -1);
      }
      if (census != null) {
        census.closed(socket);
      }
    } else if (Anomaly.anyIn(slot.scope, slot::get)) {
      keepRecord(slot, slot.scope == Scope.RING ? closedRings : closedPools);
    }
    Published published = unlisted.remove(slot);
    long kernelBytes = slot instanceof SocketSlot socket ? kernelBytes(socket) : 0;
    if (published != null) {
      publish(slot, published);
    } else {
      if (slot instanceof SocketSlot socket) {
        tally(socket.reason, 1, kernelBytes);
      }
      slot.vacate();
      table(slot.scope).giveBack(slot.index);
    }
    if (slot instanceof SocketSlot socket && socket.reason != Reason.NONE) {
      peers.add(socket, kernelBytes);
    }
  }

  synchronized void showAcceleration(boolean enabled) {
    addToTotal(
        Counter.ACCELERATION_ENABLED, (enabled ? 1 : 0) - total(Counter.ACCELERATION_ENABLED));
  }

  synchronized void countHold() {
    addToTotal(Counter.SOCKETS_HELD, 1);
  }

  synchronized SocketCensus startCensus() {
    census = new SocketCensus(this);
    return census;
  }

  synchronized long total(Counter counter) {
    long inNoSlot = memory.getLong(totalsOffset + counter.ordinal() * Long.BYTES);
    return counter.scope() == Scope.PROCESS
        ? inNoSlot
        : inNoSlot + table(counter.scope()).sum(SlotLayout.valueOffset(counter));
  }

  /** Brings the totals up to date with slots in private memory, without holding up a connect. */
  void publishUnlisted() {
    List<Slot> slots;
    synchronized (this) {
      slots = new ArrayList<>(unlisted.keySet());
    }
    for (Slot slot : slots) {
      synchronized (this) {
        Published published = unlisted.get(slot);
        if (published != null) {
          publish(slot, published);
        }
      }
    }
  }

  private Slot beginOpen(Scope scope) {
    SlotTable table = table(scope);
    int index = table.take();
    Slot slot = new Slot(this, scope, index, table.memory(index));
    beginOpen(slot);
    return slot;
  }

  private long beginOpen(Slot slot) {
    if (slot.index == Slot.UNLISTED) {
      unlisted.put(slot, new Published());
    }
    slot.beginChange();
    slot.memory.putLong(SlotHeader.ID, ++lastId);
    return lastId;
  }

  private SlotTable table(Scope scope) {
    return switch (scope) {
      case SOCKET -> sockets;
      case RING -> rings;
      case POOL -> pools;
      case SELECTOR -> selectors;
      case PROCESS -> throw new IllegalArgumentException("the process has no slot");
    };
  }

  private void publish(Slot slot, Published published) {
    for (Counter counter : SlotLayout.counters(slot.scope)) {
      long value = slot.closed && counter.kind() == Counter.Kind.GAUGE ? 0 : slot.get(counter);
      addToTotal(counter, value - published.values[counter.ordinal()]);
      published.values[counter.ordinal()] = value;
    }
    if (slot instanceof SocketSlot socket) {
      if (published.reason != null) {
        tally(published.reason, -1, -published.kernelBytes);
      }
      published.reason = socket.reason;
      published.kernelBytes = kernelBytes(socket);
      tally(socket.reason, 1, published.kernelBytes);
    }
  }

  /** Copies a closing slot into a table of records, while that has room. */
  private static void keepRecord(Slot slot, SlotTable records) {
    int index = records.take();
    if (index != Slot.UNLISTED) {
      Slot record = new Slot(slot.ledger, slot.scope, index, records.memory(index));
      int length = slot.memory.capacity() - SlotHeader.ID;
      record.beginChange();
      record.memory.put(SlotHeader.ID, slot.memory, SlotHeader.ID, length);
      record.endChange();
    }
  }

  private static long kernelBytes(SocketSlot socket) {
    return socket.get(Counter.RX_KERNEL_BYTES) + socket.get(Counter.TX_KERNEL_BYTES);
  }

  private void countListener(InetSocketAddress local, int change) {
    int listeners = listenersByPort.getOrDefault(local.getPort(), 0) + change;
    if (listeners > 0) {
      listenersByPort.put(local.getPort(), listeners);
    } else {
      listenersByPort.remove(local.getPort());
    }
  }

  private void countOpenSocket(SocketSlot socket, int change) {
    addToTotal(Counter.SOCKETS_OPEN, change);
    if (socket.index == Slot.UNLISTED) {
      addToTotal(Counter.SOCKETS_UNLISTED, change);
    }
  }

  private void tally(Reason reason, int socketCount, long kernelBytes) {
    int record = reasonsOffset + reason.ordinal() * ReasonRecord.BYTES;
    add(record + ReasonRecord.SOCKETS, socketCount);
    add(record + ReasonRecord.KERNEL_BYTES, kernelBytes);
  }

  private void addToTotal(Counter counter, long amount) {
    add(totalsOffset + counter.ordinal() * Long.BYTES, amount);
  }

  private void add(int offset, long amount) {
    memory.putLong(offset, memory.getLong(offset) + amount);
  }
}
