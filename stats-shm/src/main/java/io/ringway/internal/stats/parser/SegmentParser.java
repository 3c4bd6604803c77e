package io.ringway.internal.stats.parser;

import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.CounterInfo;
import io.ringway.internal.stats.ProcessInfo;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.Scope;
import io.ringway.internal.stats.Sum;
import io.ringway.internal.stats.format.Fields;
import io.ringway.internal.stats.format.Layout;
import io.ringway.internal.stats.format.Layout.CounterRecord;
import io.ringway.internal.stats.format.Layout.LabelRecord;
import io.ringway.internal.stats.format.Layout.PeerRecord;
import io.ringway.internal.stats.format.Layout.ReasonRecord;
import io.ringway.internal.stats.format.Layout.RegionType;
import io.ringway.internal.stats.format.Layout.SlotHeader;
import io.ringway.internal.stats.format.Regions;
import io.ringway.internal.stats.format.Regions.Region;
import io.ringway.internal.stats.format.SegmentException;
import io.ringway.internal.stats.format.SlotLayout;
import io.ringway.internal.stats.parser.Snapshot.ReasonTally;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Turns a segment, which its process may be writing, into a snapshot. It copies first and decodes
 * afterwards, so that all counters are from nearly one moment.
 */
@SuppressWarnings("EnumOrdinal") // The format fixes the codes of scopes and kinds.
public final class SegmentParser {
  private static final int MAX_DESCRIPTIONS = 1024;

  private static final int UNSTEADY_SLOTS_RETRIED = 4096;
  private static final String UNKNOWN = "unknown";

  private record Stored(CounterInfo info, int index, int valueOffset, int baseOffset) {}

  /** The slots of a region, where they lie in the segment. */
  private record Claim(Scope scope, boolean open, Region region, List<Stored> counters) {}

  /** A private copy of the slots of a region. */
  private record Table(
      Scope scope, boolean open, int slotBytes, ByteBuffer slots, List<Stored> counters) {}

  private final ByteBuffer memory;
  private final Regions regions;
  private final ReadingLimits limits;
  private final List<Stored> stored = new ArrayList<>();
  private final Map<Integer, String> labels = new HashMap<>();
  private final List<ReasonTally> reasons = new ArrayList<>();
  private final Map<String, PeerTally> peersByReason = new HashMap<>();
  private final Map<String, Long> totals = new LinkedHashMap<>();
  private final Map<Long, Row> rowsById = new LinkedHashMap<>();
  private int unsteadySlots;

  private SegmentParser(ByteBuffer memory, long heapBytes) throws SegmentException {
    this.memory = memory;
    regions = new Regions(memory);
    limits = new ReadingLimits(heapBytes);
  }

  public static Snapshot parse(ByteBuffer memory) throws SegmentException {
    return parse(memory, Long.MAX_VALUE);
  }

  /** Also refuses a segment whose snapshot is sure to take more heap than this. */
  static Snapshot parse(ByteBuffer memory, long heapBytes) throws SegmentException {
    return new SegmentParser(memory.duplicate().order(Layout.ORDER), heapBytes).snapshot();
  }

  private Snapshot snapshot() throws SegmentException {
    ProcessInfo process = regions.process();
    readCounters();
    readLabels();
    readReasons();
    readClosedPeers(); // Ahead of the slots, so that a socket that closes meanwhile is not in both.
    List<Claim> claims =
        List.of(
            claim(RegionType.SOCKETS, Scope.SOCKET, true),
            claim(RegionType.RINGS, Scope.RING, true),
            claim(RegionType.POOLS, Scope.POOL, true),
            claim(RegionType.SELECTORS, Scope.SELECTOR, true),
            claim(RegionType.CLOSED_RINGS, Scope.RING, false),
            claim(RegionType.CLOSED_POOLS, Scope.POOL, false));
    limits.check();
    long nanoTime = System.nanoTime();
    List<Table> tables = new ArrayList<>();
    for (Claim claim : claims) {
      tables.add(copy(claim));
    }
    readTotals();
    limits.check();
    for (Table table : tables) {
      decode(table);
    }

    List<CounterInfo> counters = new ArrayList<>();
    for (Sum sum : Sum.values()) {
      counters.add(sum.info());
    }
    stored.forEach(counter -> counters.add(counter.info()));
    reasons.removeIf(reason -> reason.sockets() <= 0);
    reasons.replaceAll(this::withPeers);
    reasons.sort(Comparator.comparingLong(ReasonTally::kernelBytes).reversed());
    return new Snapshot(
        process, nanoTime, counters, withSums(totals), List.copyOf(rowsById.values()), reasons);
  }

  private void readCounters() throws SegmentException {
    Region region = regions.find(RegionType.COUNTERS, CounterRecord.BYTES, MAX_DESCRIPTIONS);
    Set<String> keys = new HashSet<>();
    for (Sum sum : Sum.values()) {
      keys.add(sum.key());
    }
    for (int i = 0; i < region.used(); i++) {
      int at = region.offsetOf(i);
      int scope = Byte.toUnsignedInt(memory.get(at + CounterRecord.SCOPE));
      int kind = Byte.toUnsignedInt(memory.get(at + CounterRecord.KIND));
      if (scope >= Scope.values().length || kind >= Counter.Kind.values().length) {
        continue; // From a later release.
      }
      CounterInfo info =
          new CounterInfo(
              Fields.getText(memory, at + CounterRecord.NAME, CounterRecord.NAME_BYTES),
              Scope.values()[scope],
              Counter.Kind.values()[kind],
              Fields.getText(memory, at + CounterRecord.UNIT, CounterRecord.UNIT_BYTES),
              Fields.getText(memory, at + CounterRecord.HELP, CounterRecord.HELP_BYTES));
      if (!keys.add(info.key())) {
        throw Regions.damaged("two counters are named '" + info.key() + "'");
      }
      int valueOffset = Fields.getUnsignedShort(memory, at + CounterRecord.VALUE_OFFSET);
      int baseOffset = Fields.getUnsignedShort(memory, at + CounterRecord.BASE_OFFSET);
      stored.add(new Stored(info, i, valueOffset, baseOffset));
    }
  }

  private void readLabels() throws SegmentException {
    Region region = regions.find(RegionType.LABELS, LabelRecord.BYTES, MAX_DESCRIPTIONS);
    for (int i = 0; i < region.used(); i++) {
      int at = region.offsetOf(i);
      labels.put(
          labelKey(memory.get(at + LabelRecord.FIELD), memory.get(at + LabelRecord.CODE)),
          Fields.getText(memory, at + LabelRecord.NAME, LabelRecord.NAME_BYTES));
    }
  }

  private void readReasons() throws SegmentException {
    Region region = regions.find(RegionType.REASONS, ReasonRecord.BYTES, 1 << Byte.SIZE);
    for (int i = 0; i < region.used(); i++) {
      int at = region.offsetOf(i);
      reasons.add(
          new ReasonTally(
              Fields.getText(memory, at + ReasonRecord.NAME, ReasonRecord.NAME_BYTES),
              Fields.getText(memory, at + ReasonRecord.ADVICE, ReasonRecord.ADVICE_BYTES),
              memory.getLong(at + ReasonRecord.SOCKETS),
              memory.getLong(at + ReasonRecord.KERNEL_BYTES),
              List.of()));
      labels.put(labelKey(SlotHeader.REASON, (byte) i), reasons.get(i).key());
    }
  }

  private void readClosedPeers() throws SegmentException {
    if (!regions.has(RegionType.PEERS)) {
      return;
    }
    Region region = regions.find(RegionType.PEERS, PeerRecord.BYTES, MAX_DESCRIPTIONS);
    ByteBuffer record = ByteBuffer.allocate(PeerRecord.BYTES).order(Layout.ORDER);
    for (int i = 0; i < region.used(); i++) {
      int at = region.offsetOf(i);
      if (SteadyCopy.take(memory, at, PeerRecord.SEQUENCE, record, SteadyCopy.ATTEMPTS)
          && record.getLong(PeerRecord.SOCKETS) > 0) {
        addPeer(
            label(SlotHeader.REASON, record.get(PeerRecord.REASON)),
            Peer.of(
                label(SlotHeader.PROTOCOL, record.get(PeerRecord.PROTOCOL)),
                Fields.getAddress(record, PeerRecord.REMOTE),
                Fields.getUnsignedShort(record, PeerRecord.LOCAL_PORT),
                record.getLong(PeerRecord.SOCKETS),
                record.getLong(PeerRecord.KERNEL_BYTES)));
      }
    }
  }

  private void addPeer(String reason, Peer peer) {
    peersByReason.computeIfAbsent(reason, unused -> new PeerTally()).add(peer);
  }

  private ReasonTally withPeers(ReasonTally reason) {
    List<Peer> peers = peersByReason.getOrDefault(reason.key(), new PeerTally()).largest();
    return new ReasonTally(
        reason.key(), reason.advice(), reason.sockets(), reason.kernelBytes(), peers);
  }

  private void readTotals() throws SegmentException {
    Region region = regions.find(RegionType.TOTALS, Long.BYTES, MAX_DESCRIPTIONS);
    for (Stored counter : stored) {
      if (counter.index() >= region.used()) {
        throw Regions.damaged("counter '" + counter.info().key() + "' has no total");
      }
      totals.put(counter.info().key(), memory.getLong(region.offsetOf(counter.index())));
    }
  }

  private Claim claim(int type, Scope scope, boolean open) throws SegmentException {
    Region region = regions.find(type, SlotLayout.headerBytes(scope), Layout.MAX_RECORDS);
    List<Stored> counters = new ArrayList<>(stored);
    counters.removeIf(counter -> counter.info().scope() != scope);
    limits.addSlots(region.used(), region.recordBytes(), counters.size());
    return new Claim(scope, open, region, counters);
  }

  private Table copy(Claim claim) {
    Region region = claim.region();
    int slotBytes = region.recordBytes();
    ByteBuffer slots = ByteBuffer.allocate(region.used() * slotBytes).order(Layout.ORDER);
    for (int i = 0; i < region.used(); i++) {
      ByteBuffer slot = slots.slice(i * slotBytes, slotBytes).order(Layout.ORDER);
      copySlot(region.offsetOf(i), slot);
      if (slot.getLong(SlotHeader.ID) != 0) {
        limits.addRows(1, claim.counters().size());
      }
    }
    return new Table(claim.scope(), claim.open(), slotBytes, slots, claim.counters());
  }

  /** A slot that will not hold still is copied as free: its values still count in the totals. */
  private void copySlot(int from, ByteBuffer copy) {
    // A file in which every slot is unsteady must not take a hundred times as long.
    int attempts = unsteadySlots < UNSTEADY_SLOTS_RETRIED ? SteadyCopy.ATTEMPTS : 1;
    if (!SteadyCopy.take(memory, from, SlotHeader.SEQUENCE, copy, attempts)) {
      unsteadySlots++;
      copy.putLong(SlotHeader.ID, 0);
    }
  }

  private void decode(Table table) throws SegmentException {
    List<Stored> counters = table.counters();
    for (Stored counter : counters) {
      if (Math.max(counter.valueOffset(), counter.baseOffset()) > table.slotBytes() - Long.BYTES) {
        throw Regions.damaged("counter '" + counter.info().key() + "' lies outside its slot");
      }
    }
    for (int at = 0; at < table.slots().capacity(); at += table.slotBytes()) {
      ByteBuffer slot = table.slots().slice(at, table.slotBytes()).order(Layout.ORDER);
      if (table.open()) {
        for (Stored counter : counters) {
          totals.merge(counter.info().key(), slot.getLong(counter.valueOffset()), Long::sum);
        }
      }
      if (slot.getLong(SlotHeader.ID) != 0) {
        // A ring that closed while it was being copied is in two tables; the first one stands.
        rowsById.putIfAbsent(slot.getLong(SlotHeader.ID), row(table, slot, counters));
      }
    }
  }

  private Row row(Table table, ByteBuffer slot, List<Stored> counters) {
    Map<String, Long> values = new LinkedHashMap<>();
    for (Stored counter : counters) {
      long value = slot.getLong(counter.valueOffset()) - slot.getLong(counter.baseOffset());
      values.put(counter.info().key(), value);
    }
    boolean socket = table.scope() == Scope.SOCKET;
    boolean ring = table.scope() == Scope.RING;
    boolean pool = table.scope() == Scope.POOL;
    Row row =
        new Row(
            table.scope(),
            slot.getLong(SlotHeader.ID),
            table.open(),
            slot.getLong(SlotHeader.SOCKET_ID),
            socket || ring ? label(slot, SlotHeader.PROTOCOL) : "",
            socket ? label(slot, SlotHeader.STATE) : "",
            socket ? label(slot, SlotHeader.PATH) : "",
            socket ? label(slot, SlotHeader.REASON) : "",
            Fields.getAddress(slot, SlotHeader.LOCAL),
            Fields.getAddress(slot, SlotHeader.REMOTE),
            ring || pool ? Fields.getText(slot, SlotHeader.NAME, SlotHeader.NAME_BYTES) : "",
            pool ? Fields.getText(slot, SlotHeader.SETTING, SlotHeader.SETTING_BYTES) : "",
            withSums(values));
    if (socket) {
      tally(
          Byte.toUnsignedInt(slot.get(SlotHeader.REASON)), row, slot.get(SlotHeader.ACCEPTED) != 0);
    }
    return row;
  }

  private void tally(int reason, Row socket, boolean accepted) {
    if (reason < reasons.size()) {
      ReasonTally old = reasons.get(reason);
      long bytes = socket.get(Counter.RX_KERNEL_BYTES) + socket.get(Counter.TX_KERNEL_BYTES);
      reasons.set(
          reason,
          new ReasonTally(
              old.key(), old.advice(), old.sockets() + 1, old.kernelBytes() + bytes, List.of()));
      InetSocketAddress local = socket.local();
      if (local != null && !old.key().equals(Reason.NONE.key())) {
        int localPort = accepted || socket.remote() == null ? local.getPort() : 0;
        addPeer(old.key(), Peer.of(socket.protocol(), socket.remote(), localPort, 1, bytes));
      }
    }
  }

  private String label(ByteBuffer slot, int field) {
    return label(field, slot.get(field));
  }

  private String label(int field, byte code) {
    return labels.getOrDefault(labelKey(field, code), UNKNOWN);
  }

  private static int labelKey(int field, byte code) {
    return (field << Byte.SIZE) | Byte.toUnsignedInt(code);
  }

  private static Map<String, Long> withSums(Map<String, Long> values) {
    Map<String, Long> all = new LinkedHashMap<>();
    for (Sum sum : Sum.values()) {
      if (values.containsKey(sum.parts.get(0).key())) {
        for (Counter part : sum.parts) {
          all.merge(sum.key(), values.getOrDefault(part.key(), 0L), Long::sum);
        }
      }
    }
    all.putAll(values);
    return all;
  }
}
