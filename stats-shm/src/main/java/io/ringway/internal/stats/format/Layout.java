package io.ringway.internal.stats.format;

import java.nio.ByteOrder;

/**
 * Version 1 of the segment, as docs/internals/segment-format.md describes it.
 *
 * <pre>
 * | header | region directory | counters | labels | reasons | totals | tables of slots ... |
 * </pre>
 *
 * A region is an array of equal records, found through the directory. Readers skip regions of a
 * type they do not know, and the tail of a record that is longer than they expect.
 */
public final class Layout {
  public static final ByteOrder ORDER = ByteOrder.LITTLE_ENDIAN;
  static final int CACHE_LINE_BYTES = 64;
  public static final int MAX_RECORDS = 1 << 20;

  private Layout() {}

  public static final class Header {
    /** "RINGSTAT" in ASCII. */
    public static final long MAGIC_VALUE = 0x5441_5453_474e_4952L;

    public static final int VERSION_VALUE = 1;

    public static final int MAGIC = 0;

    /** Stored last: zero means that the segment is still being made. */
    public static final int VERSION = MAGIC + Long.BYTES;

    public static final int REGION_COUNT = VERSION + Integer.BYTES;
    public static final int FILE_BYTES = REGION_COUNT + Integer.BYTES;
    public static final int PID = FILE_BYTES + Long.BYTES;
    public static final int START_TICKS = PID + Long.BYTES;
    public static final int PID_NAMESPACE = START_TICKS + Long.BYTES;
    public static final int START_MILLIS = PID_NAMESPACE + Long.BYTES;
    public static final int HEARTBEAT_MILLIS = START_MILLIS + Long.BYTES;
    public static final int EXITED = HEARTBEAT_MILLIS + Long.BYTES;
    public static final int LOG_LEVEL = EXITED + Integer.BYTES;

    /** The code of the reason to give for TCP sockets that Ringway does not carry. */
    public static final int UNSEEN_REASON = LOG_LEVEL + Integer.BYTES;

    /** 1 if Ringway itself may open TCP connections with other hosts, as UCX does. */
    public static final int FABRIC_ON_TCP = UNSEEN_REASON + Integer.BYTES;

    /** 1 once a carried connection has found no room among the {@link PortsRecord}s. */
    public static final int PORTS_INCOMPLETE = FABRIC_ON_TCP + Integer.BYTES;

    /** Text: the writer's release of Ringway. Empty if it does not say. */
    public static final int RELEASE = PORTS_INCOMPLETE + Long.BYTES;

    public static final int RELEASE_BYTES = 40;

    public static final int NAME = 2 * CACHE_LINE_BYTES;
    public static final int NAME_BYTES = 384;
    public static final int BYTES = NAME + NAME_BYTES;

    private Header() {}
  }

  /** An entry of the directory that follows the header. */
  public static final class RegionEntry {
    public static final int TYPE = 0;
    public static final int RECORD_BYTES = TYPE + Integer.BYTES;
    public static final int OFFSET = RECORD_BYTES + Integer.BYTES;
    public static final int CAPACITY = OFFSET + Long.BYTES;

    /** Only grows. Records from here on may have no page behind them, and must not be touched. */
    public static final int USED = CAPACITY + Integer.BYTES;

    public static final int BYTES = 32;

    private RegionEntry() {}
  }

  public static final class RegionType {
    public static final int COUNTERS = 1;
    public static final int LABELS = 2;
    public static final int REASONS = 3;
    public static final int TOTALS = 4;
    public static final int SOCKETS = 5;
    public static final int RINGS = 6;
    public static final int POOLS = 7;
    public static final int SELECTORS = 8;
    public static final int CLOSED_RINGS = 9;
    public static final int CLOSED_POOLS = 10;
    public static final int ERRORS = 11;
    public static final int PEERS = 12;
    public static final int PORTS = 13;
    public static final int PRESENCE = 14;

    private RegionType() {}
  }

  /** What a reader in another container needs. It comes into use shortly after the start. */
  public static final class PresenceRecord {
    public static final int HOST_NAME = 0;
    public static final int HOST_NAME_BYTES = 72;

    /** 1 once the process keeps a write lock on one of the file's first {@link #LOCKED_BYTES}. */
    public static final int LOCKS = HOST_NAME + HOST_NAME_BYTES;

    public static final int BYTES = 80;
    public static final int LOCKED_BYTES = 2;

    private PresenceRecord() {}
  }

  public static final class CounterRecord {
    public static final int SCOPE = 0;
    public static final int KIND = SCOPE + 1;
    public static final int VALUE_OFFSET = KIND + 1;
    public static final int BASE_OFFSET = VALUE_OFFSET + Short.BYTES;
    public static final int NAME = Long.BYTES;
    public static final int NAME_BYTES = 48;
    public static final int UNIT = NAME + NAME_BYTES;
    public static final int UNIT_BYTES = 16;
    public static final int HELP = UNIT + UNIT_BYTES;
    public static final int HELP_BYTES = 184;
    public static final int BYTES = HELP + HELP_BYTES;

    private CounterRecord() {}
  }

  /** Names one value of one of a slot's coded bytes. */
  public static final class LabelRecord {
    /** The offset of that byte in the slot. */
    public static final int FIELD = 0;

    public static final int CODE = FIELD + 1;
    public static final int NAME = CODE + 1;
    public static final int NAME_BYTES = 30;
    public static final int BYTES = NAME + NAME_BYTES;

    private LabelRecord() {}
  }

  /** A reason, whose code is its index, with the tally of sockets that are in no slot. */
  public static final class ReasonRecord {
    public static final int SOCKETS = 0;
    public static final int KERNEL_BYTES = SOCKETS + Long.BYTES;
    public static final int NAME = KERNEL_BYTES + Long.BYTES;
    public static final int NAME_BYTES = 48;
    public static final int ADVICE = NAME + NAME_BYTES;
    public static final int ADVICE_BYTES = 320;
    public static final int BYTES = ADVICE + ADVICE_BYTES;

    private ReasonRecord() {}
  }

  /** The start of every slot. Counters follow, where their records say. */
  public static final class SlotHeader {
    /** Odd while the slot is being opened, relabelled or closed. */
    public static final int SEQUENCE = 0;

    /** The generation: unique in the process, and zero while the slot is free. */
    public static final int ID = SEQUENCE + Long.BYTES;

    public static final int SOCKET_ID = ID + Long.BYTES;
    public static final int PROTOCOL = SOCKET_ID + Long.BYTES;
    public static final int STATE = PROTOCOL + 1;
    public static final int PATH = STATE + 1;
    public static final int REASON = PATH + 1;

    /** 1 if a listener of this process accepted the socket. */
    public static final int ACCEPTED = REASON + 1;

    public static final int LOCAL = PROTOCOL + Long.BYTES;
    public static final int REMOTE = LOCAL + Address.BYTES;
    static final int SOCKET_BYTES = REMOTE + Address.BYTES;

    /** A ring's CQ manager, or a pool's name. */
    public static final int NAME = SOCKET_BYTES;

    public static final int NAME_BYTES = 48;
    static final int RING_BYTES = NAME + NAME_BYTES;
    public static final int SETTING = RING_BYTES;
    public static final int SETTING_BYTES = 64;
    public static final int POOL_BYTES = SETTING + SETTING_BYTES;

    private SlotHeader() {}
  }

  public static final class ErrorRecord {
    /** Odd while the record is being overwritten. */
    public static final int SEQUENCE = 0;

    public static final int NUMBER = SEQUENCE + Long.BYTES;
    public static final int MILLIS = NUMBER + Long.BYTES;
    public static final int SOCKET_ID = MILLIS + Long.BYTES;
    public static final int LOCAL = SOCKET_ID + Long.BYTES;
    public static final int REMOTE = LOCAL + Address.BYTES;
    public static final int SYNDROME = REMOTE + Address.BYTES;
    public static final int SYNDROME_BYTES = 48;
    public static final int DETAIL = SYNDROME + SYNDROME_BYTES;
    public static final int DETAIL_BYTES = 128;
    public static final int SOURCE_FAMILY = DETAIL + DETAIL_BYTES;

    /** Of the whole address, even if that is more than the record holds. */
    public static final int SOURCE_LENGTH = SOURCE_FAMILY + Short.BYTES;

    public static final int SOURCE = SOURCE_LENGTH + Short.BYTES;
    public static final int SOURCE_BYTES = 124;
    public static final int BYTES = SOURCE + SOURCE_BYTES;

    private ErrorRecord() {}
  }

  /** The closed sockets that had one reason and one peer. */
  public static final class PeerRecord {
    /** Odd while the record is being changed. */
    public static final int SEQUENCE = 0;

    public static final int SOCKETS = SEQUENCE + Long.BYTES;
    public static final int KERNEL_BYTES = SOCKETS + Long.BYTES;
    public static final int PROTOCOL = KERNEL_BYTES + Long.BYTES;
    public static final int REASON = PROTOCOL + 1;

    /** Zero for outgoing connections. Otherwise the remote port has no meaning. */
    public static final int LOCAL_PORT = REASON + 1;

    public static final int REMOTE = PROTOCOL + Long.BYTES;
    public static final int BYTES = REMOTE + Address.BYTES;

    private PeerRecord() {}
  }

  /** Entries of 32 bits, each the two ports of a TCP connection that Ringway carries, or zero. */
  public static final class PortsRecord {
    public static final int ENTRIES = 64;
    public static final int BYTES = ENTRIES * Integer.BYTES;

    /** The entries of so many of the latest connections to close are still there. */
    public static final int CLOSED_KEPT = 1024;

    private PortsRecord() {}

    public static int entry(int localPort, int remotePort) {
      return (localPort << Short.SIZE) | remotePort;
    }
  }

  public static final class Address {
    /** 4 or 16, or zero for no address. */
    public static final int LENGTH = 0;

    public static final int PORT = LENGTH + Short.BYTES;
    public static final int SCOPE_ID = PORT + Short.BYTES;
    public static final int OCTETS = SCOPE_ID + Integer.BYTES;
    public static final int BYTES = OCTETS + 16;

    private Address() {}
  }
}
