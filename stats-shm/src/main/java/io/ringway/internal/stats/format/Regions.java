package io.ringway.internal.stats.format;

import io.ringway.internal.stats.ProcessInfo;
import io.ringway.internal.stats.format.Layout.Header;
import io.ringway.internal.stats.format.Layout.RegionEntry;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;

/** The header and directory of a segment that is input: nothing is used before it is checked. */
public final class Regions {
  private static final int MAX_REGIONS = 256;
  private static final int MAX_RECORD_BYTES = 4096;

  /** The records in use in one region, all of which lie inside the segment. */
  public record Region(int offset, int recordBytes, int used) {
    public int offsetOf(int index) {
      return offset + index * recordBytes;
    }
  }

  private final ByteBuffer memory;
  private final int count;

  public Regions(ByteBuffer memory) throws SegmentException {
    this.memory = memory;
    checkIdentity();
    requireBytes(Header.BYTES);
    requireBytes(memory.getLong(Header.FILE_BYTES));
    count = memory.getInt(Header.REGION_COUNT);
    if (count < 0 || count > MAX_REGIONS) {
      throw damaged("it claims " + count + " regions");
    }
    requireBytes(Header.BYTES + (long) count * RegionEntry.BYTES);
  }

  public static SegmentException damaged(String detail) {
    return new SegmentException("the segment is damaged: " + detail);
  }

  public ProcessInfo process() {
    boolean exited = memory.getInt(Header.EXITED) != 0;
    VarHandle.acquireFence();
    return new ProcessInfo(
        memory.getLong(Header.PID),
        Fields.getText(memory, Header.NAME, Header.NAME_BYTES),
        memory.getLong(Header.START_TICKS),
        memory.getLong(Header.PID_NAMESPACE),
        memory.getLong(Header.START_MILLIS),
        memory.getLong(Header.HEARTBEAT_MILLIS),
        exited);
  }

  public boolean has(int type) {
    for (int i = 0; i < count; i++) {
      if (memory.getInt(Header.BYTES + i * RegionEntry.BYTES + RegionEntry.TYPE) == type) {
        return true;
      }
    }
    return false;
  }

  public String release() {
    return Fields.getText(memory, Header.RELEASE, Header.RELEASE_BYTES);
  }

  public int logLevel() {
    return memory.getInt(Header.LOG_LEVEL);
  }

  public Region find(int type, int minRecordBytes, int maxRecords) throws SegmentException {
    for (int i = 0; i < count; i++) {
      int entry = Header.BYTES + i * RegionEntry.BYTES;
      if (memory.getInt(entry + RegionEntry.TYPE) == type) {
        int recordBytes = memory.getInt(entry + RegionEntry.RECORD_BYTES);
        long offset = memory.getLong(entry + RegionEntry.OFFSET);
        int capacity = memory.getInt(entry + RegionEntry.CAPACITY);
        int used = memory.getInt(entry + RegionEntry.USED);
        VarHandle.acquireFence();
        if (recordBytes > MAX_RECORD_BYTES) {
          throw damaged(
              "region "
                  + type
                  + " has records of "
                  + recordBytes
                  + " bytes, over the limit of "
                  + MAX_RECORD_BYTES);
        }
        if (recordBytes < minRecordBytes || recordBytes % Long.BYTES != 0) {
          throw damaged("region " + type + " has records of " + recordBytes + " bytes");
        }
        if (used < 0 || used > capacity || used > maxRecords) {
          throw damaged("region " + type + " claims " + used + " records of " + capacity);
        }
        if (offset < Header.BYTES || offset > memory.capacity() - (long) capacity * recordBytes) {
          throw damaged("region " + type + " lies outside the file");
        }
        return new Region((int) offset, recordBytes, used);
      }
    }
    throw damaged("region " + type + " is missing");
  }

  private void checkIdentity() throws SegmentException {
    if (memory.capacity() == 0) {
      throw new SegmentException("the file is empty");
    }
    for (int i = 0; i < Math.min(Long.BYTES, memory.capacity()); i++) {
      if (memory.get(Header.MAGIC + i) != (byte) (Header.MAGIC_VALUE >>> (Byte.SIZE * i))) {
        throw new SegmentException("not a Ringway stats segment (wrong magic number)");
      }
    }
    if (memory.capacity() < Header.REGION_COUNT) {
      requireBytes(Header.BYTES);
    }
    long version = Integer.toUnsignedLong(memory.getInt(Header.VERSION));
    VarHandle.acquireFence();
    if (version == 0) {
      throw new SegmentException(
          "the segment is unfinished: its process is starting, or died then");
    }
    if (version > Header.VERSION_VALUE) {
      throw new SegmentException(
          "the segment has format version "
              + version
              + ", newer than this reader's "
              + Header.VERSION_VALUE
              + "; use the ringway-stats of that release");
    }
  }

  private void requireBytes(long bytes) throws SegmentException {
    if (memory.capacity() < bytes) {
      throw new SegmentException(
          "the file is cut short: " + memory.capacity() + " bytes of " + bytes);
    }
  }
}
