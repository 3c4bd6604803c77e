package io.ringway.internal.stats.runlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.function.BiConsumer;

/** Writes the fields that {@link RecordReader} reads. */
final class RecordWriter {
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();

  /** One record after another, each behind its length. */
  static <T> byte[] records(Collection<T> items, BiConsumer<T, RecordWriter> fields) {
    RecordWriter all = new RecordWriter();
    for (T item : items) {
      RecordWriter one = new RecordWriter();
      fields.accept(item, one);
      all.bytes(one.out.toByteArray());
    }
    return all.out.toByteArray();
  }

  RecordWriter number(long value) {
    out.writeBytes(ByteBuffer.allocate(Long.BYTES).putLong(value).array());
    return this;
  }

  RecordWriter flag(boolean value) {
    out.write(value ? 1 : 0);
    return this;
  }

  RecordWriter text(String value) {
    return bytes(value.getBytes(UTF_8));
  }

  RecordWriter bytes(byte[] value) {
    out.writeBytes(ByteBuffer.allocate(Integer.BYTES).putInt(value.length).array());
    out.writeBytes(value);
    return this;
  }
}
