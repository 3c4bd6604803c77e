package io.ringway.internal.stats.writer;

import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.DataPath;
import io.ringway.internal.stats.ProcessInfo;
import io.ringway.internal.stats.Protocol;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.Scope;
import io.ringway.internal.stats.SocketState;
import io.ringway.internal.stats.format.Fields;
import io.ringway.internal.stats.format.Layout;
import io.ringway.internal.stats.format.Layout.CounterRecord;
import io.ringway.internal.stats.format.Layout.ErrorRecord;
import io.ringway.internal.stats.format.Layout.Header;
import io.ringway.internal.stats.format.Layout.LabelRecord;
import io.ringway.internal.stats.format.Layout.PeerRecord;
import io.ringway.internal.stats.format.Layout.PortsRecord;
import io.ringway.internal.stats.format.Layout.PresenceRecord;
import io.ringway.internal.stats.format.Layout.ReasonRecord;
import io.ringway.internal.stats.format.Layout.RegionEntry;
import io.ringway.internal.stats.format.Layout.RegionType;
import io.ringway.internal.stats.format.Layout.SlotHeader;
import io.ringway.internal.stats.format.SlotLayout;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * The writer's memory, laid out and described. The file is sparse, and a store into a hole of a
 * full tmpfs is fatal, so every byte is first {@linkplain #reserve reserved} by an ordinary write.
 */
@SuppressWarnings("EnumOrdinal") // The segment describes its own order, so that may change.
final class Segment {
  private static final int REGIONS = RegionType.PRESENCE;
  private static final int POOL_SLOTS = 64;
  private static final int SELECTOR_SLOTS = 1024;
  private static final int CLOSED_RING_SLOTS = 64;
  private static final int CLOSED_POOL_SLOTS = 16;
  private static final int CONNECTIONS_IN_FILE = 1 << 18;

  /** Private memory is committed whole. */
  private static final int CONNECTIONS_IN_MEMORY = 1 << 14;

  /** Not a method reference, since linking one delays the first connect. */
  static final Executor CALLING_THREAD =
      new Executor() {
        @Override
        public void execute(Runnable task) {
          task.run();
        }
      };

  final ByteBuffer memory;

  /** Where {@link #reserve} is called, once the segment is in use. */
  final Executor fileThreads;

  /** Not a FileChannel, which a program that interrupts every thread would close. */
  private final @Nullable RandomAccessFile file;

  private Segment(
      ByteBuffer memory,
      @Nullable RandomAccessFile file,
      byte[] description,
      Executor fileThreads) {
    this.fileThreads = fileThreads;
    this.memory = memory.order(Layout.ORDER);
    this.file = file;
    memory.put(0, description);
    VarHandle.releaseFence();
    memory.putInt(Header.VERSION, Header.VERSION_VALUE);
  }

  static Segment inMemory(ProcessInfo process, int socketSlots) {
    byte[] description = describe(process, socketSlots, CONNECTIONS_IN_MEMORY);
    ByteBuffer memory = ByteBuffer.allocate(fileBytes(description));
    return new Segment(memory, null, description, CALLING_THREAD);
  }

  /** Lays a segment out in an empty file. */
  static Segment inFile(Path path, ProcessInfo process, int socketSlots, Executor fileThreads)
      throws IOException {
    byte[] description = describe(process, socketSlots, CONNECTIONS_IN_FILE);
    int fileBytes = fileBytes(description);
    RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw");
    boolean interrupted = Thread.interrupted(); // Mapping fails on an interrupted thread.
    try {
      file.write(description);
      file.setLength(fileBytes);
      ByteBuffer memory = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, fileBytes);
      return new Segment(memory, file, description, fileThreads);
    } catch (IOException | RuntimeException e) {
      file.close();
      throw e;
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Where this writer keeps the directory entry of a region. */
  static int entry(int regionType) {
    return Header.BYTES + (regionType - 1) * RegionEntry.BYTES;
  }

  int offset(int regionType) {
    return (int) memory.getLong(entry(regionType) + RegionEntry.OFFSET);
  }

  boolean isSparse() {
    return file != null;
  }

  /** Puts pages behind a range that is not yet in use. False if there is no room. */
  synchronized boolean reserve(int offset, int bytes) {
    try {
      if (file != null) {
        file.seek(offset);
        file.write(new byte[bytes]);
      }
      return true;
    } catch (IOException | OutOfMemoryError noRoom) {
      return false;
    }
  }

  /** Null if the byte cannot be locked now. Unlike the channel's I/O, this ignores interrupts. */
  @Nullable FileLock tryLock(long position) throws IOException {
    return file == null ? null : file.getChannel().tryLock(position, 1, false);
  }

  /** The mapping stays, so threads that outlive the exit hook may go on counting. */
  synchronized void closeFile() throws IOException {
    if (file != null) {
      file.close();
    }
  }

  /** Everything ahead of the tables of slots, but for the version. */
  private static byte[] describe(ProcessInfo process, int socketSlots, int connections) {
    int counters = Counter.values().length;
    int labels = Protocol.values().length + SocketState.values().length + DataPath.values().length;
    ByteBuffer head = ByteBuffer.allocate(entry(REGIONS + 1)).order(Layout.ORDER);
    head.putLong(Header.FILE_BYTES, head.capacity());
    int countersAt = addRegion(head, RegionType.COUNTERS, CounterRecord.BYTES, counters, counters);
    int labelsAt = addRegion(head, RegionType.LABELS, LabelRecord.BYTES, labels, labels);
    int reasons = Reason.values().length;
    int reasonsAt = addRegion(head, RegionType.REASONS, ReasonRecord.BYTES, reasons, reasons);
    addRegion(head, RegionType.TOTALS, Long.BYTES, counters, counters);
    addRegion(head, RegionType.PRESENCE, PresenceRecord.BYTES, 1, 0);
    int tablesAt = addTable(head, RegionType.SOCKETS, Scope.SOCKET, socketSlots);
    addTable(head, RegionType.RINGS, Scope.RING, socketSlots);
    addTable(head, RegionType.POOLS, Scope.POOL, POOL_SLOTS);
    addTable(head, RegionType.SELECTORS, Scope.SELECTOR, SELECTOR_SLOTS);
    addTable(head, RegionType.CLOSED_RINGS, Scope.RING, CLOSED_RING_SLOTS);
    addTable(head, RegionType.CLOSED_POOLS, Scope.POOL, CLOSED_POOL_SLOTS);
    addRegion(head, RegionType.ERRORS, ErrorRecord.BYTES, ErrorTable.ENTRIES, 0);
    addRegion(head, RegionType.PEERS, PeerRecord.BYTES, PeerTable.ENTRIES, 0);
    addRegion(head, RegionType.PORTS, PortsRecord.BYTES, connections / PortsRecord.ENTRIES, 0);

    ByteBuffer description = ByteBuffer.allocate(tablesAt).order(Layout.ORDER);
    description.put(0, head, 0, head.capacity());
    describeProcess(description, process);
    describeCounters(description, countersAt);
    labelsAt = describeLabels(description, labelsAt, SlotHeader.PROTOCOL, Protocol.values());
    labelsAt = describeLabels(description, labelsAt, SlotHeader.STATE, SocketState.values());
    describeLabels(description, labelsAt, SlotHeader.PATH, DataPath.values());
    describeReasons(description, reasonsAt);
    return description.array();
  }

  private static int fileBytes(byte[] description) {
    return (int) ByteBuffer.wrap(description).order(Layout.ORDER).getLong(Header.FILE_BYTES);
  }

  private static int addTable(ByteBuffer head, int type, Scope scope, int slots) {
    int capacity = Math.max(0, Math.min(slots, Layout.MAX_RECORDS));
    return addRegion(head, type, SlotLayout.slotBytes(scope), capacity, 0);
  }

  /** Appends a region to the file that {@code head} describes, and returns its offset. */
  private static int addRegion(ByteBuffer head, int type, int recordBytes, int capacity, int used) {
    int offset = SlotLayout.alignToCacheLine((int) head.getLong(Header.FILE_BYTES));
    int entry = entry(type);
    head.putInt(entry + RegionEntry.TYPE, type)
        .putInt(entry + RegionEntry.RECORD_BYTES, recordBytes)
        .putLong(entry + RegionEntry.OFFSET, offset)
        .putInt(entry + RegionEntry.CAPACITY, capacity)
        .putInt(entry + RegionEntry.USED, used)
        .putLong(Header.FILE_BYTES, offset + (long) capacity * recordBytes);
    return offset;
  }

  private static void describeProcess(ByteBuffer out, ProcessInfo process) {
    out.putLong(Header.MAGIC, Header.MAGIC_VALUE)
        .putInt(Header.REGION_COUNT, REGIONS)
        .putInt(Header.UNSEEN_REASON, Reason.OUT_OF_REACH.ordinal())
        .putLong(Header.PID, process.pid())
        .putLong(Header.START_TICKS, process.startTicks())
        .putLong(Header.PID_NAMESPACE, process.pidNamespace())
        .putLong(Header.START_MILLIS, process.startMillis())
        .putLong(Header.HEARTBEAT_MILLIS, process.heartbeatMillis());
    Fields.putText(out, Header.NAME, Header.NAME_BYTES, process.name());
    String release = Segment.class.getPackage().getImplementationVersion();
    Fields.putText(out, Header.RELEASE, Header.RELEASE_BYTES, release == null ? "" : release);
  }

  private static void describeCounters(ByteBuffer out, int at) {
    for (Counter counter : Counter.values()) {
      out.put(at + CounterRecord.SCOPE, (byte) counter.scope().ordinal())
          .put(at + CounterRecord.KIND, (byte) counter.kind().ordinal())
          .putShort(at + CounterRecord.VALUE_OFFSET, (short) SlotLayout.valueOffset(counter))
          .putShort(at + CounterRecord.BASE_OFFSET, (short) SlotLayout.baseOffset(counter));
      Fields.putText(out, at + CounterRecord.NAME, CounterRecord.NAME_BYTES, counter.key());
      Fields.putText(out, at + CounterRecord.UNIT, CounterRecord.UNIT_BYTES, counter.unit());
      Fields.putText(out, at + CounterRecord.HELP, CounterRecord.HELP_BYTES, counter.help());
      at += CounterRecord.BYTES;
    }
  }

  private static int describeLabels(ByteBuffer out, int at, int field, Enum<?>[] values) {
    for (Enum<?> value : values) {
      out.put(at + LabelRecord.FIELD, (byte) field)
          .put(at + LabelRecord.CODE, (byte) value.ordinal());
      String name = value.name().toLowerCase(Locale.ROOT);
      Fields.putText(out, at + LabelRecord.NAME, LabelRecord.NAME_BYTES, name);
      at += LabelRecord.BYTES;
    }
    return at;
  }

  private static void describeReasons(ByteBuffer out, int at) {
    for (Reason reason : Reason.values()) {
      Fields.putText(out, at + ReasonRecord.NAME, ReasonRecord.NAME_BYTES, reason.key());
      Fields.putText(out, at + ReasonRecord.ADVICE, ReasonRecord.ADVICE_BYTES, reason.advice());
      at += ReasonRecord.BYTES;
    }
  }
}
