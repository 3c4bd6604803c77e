package io.ringway.internal.stats;

import java.nio.ByteOrder;

/**
 * Version 1 of the segment, as docs/segment-format.md describes it.
 *
 * <pre>
 * | header | region directory | counters | labels | reasons | totals | tables of slots ... |
 * </pre>
 *
 * A region is an array of equal records, found through the directory. Readers skip regions of a
 * type they do not know, and the tail of a record that is longer than they expect.
 */
final class Layout {
  static final ByteOrder ORDER = ByteOrder.LITTLE_ENDIAN;
  static final int CACHE_LINE_BYTES = 64;
  static final int MAX_RECORDS = 1 << 20;

  private Layout() {}

  static final class Header {
    /** "RINGSTAT" in ASCII. */
    static final long MAGIC_VALUE = 0x5441_5453_474e_4952L;

    static final int VERSION_VALUE = 1;

    static final int MAGIC = 0;

    /** Stored last: zero means that the segment is still being made. */
    static final int VERSION = MAGIC + Long.BYTES;

    static final int REGION_COUNT = VERSION + Integer.BYTES;
    static final int FILE_BYTES = REGION_COUNT + Integer.BYTES;
    static final int PID = FILE_BYTES + Long.BYTES;
    static final int START_TICKS = PID + Long.BYTES;
    static final int PID_NAMESPACE = START_TICKS + Long.BYTES;
    static final int START_MILLIS = PID_NAMESPACE + Long.BYTES;
    static final int HEARTBEAT_MILLIS = START_MILLIS + Long.BYTES;
    static final int EXITED = HEARTBEAT_MILLIS + Long.BYTES;
    static final int LOG_LEVEL = EXITED + Integer.BYTES;
    static final int NAME = 2 * CACHE_LINE_BYTES;
    static final int NAME_BYTES = 384;
    static final int BYTES = NAME + NAME_BYTES;

    private Header() {}
  }

  /** An entry of the directory that follows the header. */
  static final class RegionEntry {
    static final int TYPE = 0;
    static final int RECORD_BYTES = TYPE + Integer.BYTES;
    static final int OFFSET = RECORD_BYTES + Integer.BYTES;
    static final int CAPACITY = OFFSET + Long.BYTES;

    /** Only grows. Records from here on may have no page behind them, and must not be touched. */
    static final int USED = CAPACITY + Integer.BYTES;

    static final int BYTES = 32;

    private RegionEntry() {}
  }

  static final class RegionType {
    static final int COUNTERS = 1;
    static final int LABELS = 2;
    static final int REASONS = 3;
    static final int TOTALS = 4;
    static final int SOCKETS = 5;
    static final int RINGS = 6;
    static final int POOLS = 7;
    static final int SELECTORS = 8;
    static final int CLOSED_RINGS = 9;
    static final int CLOSED_POOLS = 10;
    static final int ERRORS = 11;

    private RegionType() {}
  }

  static final class CounterRecord {
    static final int SCOPE = 0;
    static final int KIND = SCOPE + 1;
    static final int VALUE_OFFSET = KIND + 1;
    static final int BASE_OFFSET = VALUE_OFFSET + Short.BYTES;
    static final int NAME = Long.BYTES;
    static final int NAME_BYTES = 48;
    static final int UNIT = NAME + NAME_BYTES;
    static final int UNIT_BYTES = 16;
    static final int HELP = UNIT + UNIT_BYTES;
    static final int HELP_BYTES = 184;
    static final int BYTES = HELP + HELP_BYTES;

    private CounterRecord() {}
  }

  /** Names one value of one of a slot's coded bytes. */
  static final class LabelRecord {
    /** The offset of that byte in the slot. */
    static final int FIELD = 0;

    static final int CODE = FIELD + 1;
    static final int NAME = CODE + 1;
    static final int NAME_BYTES = 30;
    static final int BYTES = NAME + NAME_BYTES;

    private LabelRecord() {}
  }

  /** A reason, whose code is its index, with the tally of sockets that are in no slot. */
  static final class ReasonRecord {
    static final int SOCKETS = 0;
    static final int KERNEL_BYTES = SOCKETS + Long.BYTES;
    static final int NAME = KERNEL_BYTES + Long.BYTES;
    static final int NAME_BYTES = 48;
    static final int ADVICE = NAME + NAME_BYTES;
    static final int ADVICE_BYTES = 320;
    static final int BYTES = ADVICE + ADVICE_BYTES;

    private ReasonRecord() {}
  }

  /** The start of every slot. Counters follow, where their records say. */
  static final class SlotHeader {
    /** Odd while the slot is being opened, relabelled or closed. */
    static final int SEQUENCE = 0;

    /** The generation: unique in the process, and zero while the slot is free. */
    static final int ID = SEQUENCE + Long.BYTES;

    static final int SOCKET_ID = ID + Long.BYTES;
    static final int PROTOCOL = SOCKET_ID + Long.BYTES;
    static final int STATE = PROTOCOL + 1;
    static final int PATH = STATE + 1;
    static final int REASON = PATH + 1;
    static final int LOCAL = PROTOCOL + Long.BYTES;
    static final int REMOTE = LOCAL + Address.BYTES;
    static final int SOCKET_BYTES = REMOTE + Address.BYTES;

    /** A ring's CQ manager, or a pool's name. */
    static final int NAME = SOCKET_BYTES;

    static final int NAME_BYTES = 48;
    static final int RING_BYTES = NAME + NAME_BYTES;
    static final int SETTING = RING_BYTES;
    static final int SETTING_BYTES = 64;
    static final int POOL_BYTES = SETTING + SETTING_BYTES;

    private SlotHeader() {}
  }

  static final class ErrorRecord {
    /** Odd while the record is being overwritten. */
    static final int SEQUENCE = 0;

    static final int NUMBER = SEQUENCE + Long.BYTES;
    static final int MILLIS = NUMBER + Long.BYTES;
    static final int SOCKET_ID = MILLIS + Long.BYTES;
    static final int LOCAL = SOCKET_ID + Long.BYTES;
    static final int REMOTE = LOCAL + Address.BYTES;
    static final int SYNDROME = REMOTE + Address.BYTES;
    static final int SYNDROME_BYTES = 48;
    static final int DETAIL = SYNDROME + SYNDROME_BYTES;
    static final int DETAIL_BYTES = 128;
    static final int SOURCE_FAMILY = DETAIL + DETAIL_BYTES;

    /** Of the whole address, even if that is more than the record holds. */
    static final int SOURCE_LENGTH = SOURCE_FAMILY + Short.BYTES;

    static final int SOURCE = SOURCE_LENGTH + Short.BYTES;
    static final int SOURCE_BYTES = 124;
    static final int BYTES = SOURCE + SOURCE_BYTES;

    private ErrorRecord() {}
  }

  static final class Address {
    /** 4 or 16, or zero for no address. */
    static final int LENGTH = 0;

    static final int PORT = LENGTH + Short.BYTES;
    static final int SCOPE_ID = PORT + Short.BYTES;
    static final int OCTETS = SCOPE_ID + Integer.BYTES;
    static final int BYTES = OCTETS + 16;

    private Address() {}
  }
}
