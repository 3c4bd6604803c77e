package io.ringway.internal.stats.writer;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ringway.internal.stats.format.Fields;
import io.ringway.internal.stats.format.Layout.ErrorRecord;
import io.ringway.internal.stats.format.Layout.RegionType;
import io.ringway.internal.stats.format.Source;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The region of latest errors, in which each new entry overwrites the oldest. Not thread-safe. */
final class ErrorTable {
  static final int ENTRIES = 64;

  private static final String CUT = "...";

  private final SlotTable records;
  private long written;
  private long lastNumber;

  ErrorTable(Segment segment) {
    records = new SlotTable(segment, RegionType.ERRORS);
  }

  void add(@Nullable SocketSlot socket, String syndrome, Source source, String detail) {
    long number = ++lastNumber;
    if (written < ENTRIES && records.take() == Slot.UNLISTED) {
      return; // The file system is full.
    }
    ByteBuffer record = records.memory((int) (written++ % ENTRIES));
    long sequence = record.getLong(ErrorRecord.SEQUENCE);
    record.putLong(ErrorRecord.SEQUENCE, sequence + 1);
    VarHandle.releaseFence();
    record
        .put(ErrorRecord.NUMBER, new byte[ErrorRecord.BYTES - ErrorRecord.NUMBER])
        .putLong(ErrorRecord.NUMBER, number)
        .putLong(ErrorRecord.MILLIS, System.currentTimeMillis());
    if (socket != null) {
      record.putLong(ErrorRecord.SOCKET_ID, socket.id);
      Fields.putAddress(record, ErrorRecord.LOCAL, socket.local);
      Fields.putAddress(record, ErrorRecord.REMOTE, socket.remote);
    }
    Fields.putText(record, ErrorRecord.SYNDROME, ErrorRecord.SYNDROME_BYTES, syndrome);
    putDetail(record, detail);
    int stored = Math.min(source.data.length, ErrorRecord.SOURCE_BYTES);
    record
        .putShort(ErrorRecord.SOURCE_FAMILY, (short) source.family)
        .putShort(ErrorRecord.SOURCE_LENGTH, (short) source.length)
        .put(ErrorRecord.SOURCE, source.data, 0, stored);
    VarHandle.releaseFence();
    record.putLong(ErrorRecord.SEQUENCE, sequence + 2);
  }

  private static void putDetail(ByteBuffer record, String detail) {
    int room = ErrorRecord.DETAIL_BYTES;
    if (detail.getBytes(UTF_8).length > room - Short.BYTES) {
      Fields.putText(record, ErrorRecord.DETAIL, room - CUT.length(), detail);
      detail = Fields.getText(record, ErrorRecord.DETAIL, room) + CUT;
    }
    Fields.putText(record, ErrorRecord.DETAIL, room, detail);
  }
}
