package io.ringway.internal.stats.runlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ringway.internal.stats.Text;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.DataFormatException;

/** The fields of one record, in order. Lengths alone say where anything ends. */
final class RecordReader {
  interface Parser<T> {
    T parse(RecordReader record) throws DataFormatException;
  }

  static final int MAX_RECORDS = 4096;
  static final int MAX_NAME_BYTES = 1024;
  static final int MAX_SENTENCE_BYTES = 4096;

  private final ByteBuffer in;

  private RecordReader(ByteBuffer in) {
    this.in = in;
  }

  /** All records up to the buffer's limit. Fields that a parser leaves are of a later release. */
  static <T> List<T> records(ByteBuffer buffer, Parser<T> parser) throws DataFormatException {
    return records(buffer, MAX_RECORDS, parser);
  }

  static <T> List<T> records(ByteBuffer buffer, int maxRecords, Parser<T> parser)
      throws DataFormatException {
    RecordReader all = new RecordReader(buffer.slice());
    List<T> records = new ArrayList<>();
    while (all.in.hasRemaining()) {
      if (records.size() == maxRecords) {
        throw new OverLimitException("a list longer than the limit of " + maxRecords + " records");
      }
      records.add(parser.parse(new RecordReader(all.bytes())));
    }
    return records;
  }

  /** False at the end of a record from a release that had no further field. */
  boolean hasMore() {
    return in.hasRemaining();
  }

  long number() throws DataFormatException {
    return take(Long.BYTES).getLong();
  }

  boolean flag() throws DataFormatException {
    return take(1).get() != 0;
  }

  /** Text that may head a row, and so set the width of every other. */
  String name() throws DataFormatException {
    return text("a name", MAX_NAME_BYTES);
  }

  /** Text that is wrapped. */
  String sentence() throws DataFormatException {
    return text("a sentence", MAX_SENTENCE_BYTES);
  }

  /** Text that the program chose, of any length. It must never be padded or wrapped. */
  String value() throws DataFormatException {
    return text("a value", Integer.MAX_VALUE);
  }

  /** Made safe to print. */
  private String text(String kind, int maxBytes) throws DataFormatException {
    ByteBuffer text = bytes();
    if (text.remaining() > maxBytes) {
      throw new OverLimitException(
          kind + " of " + text.remaining() + " bytes, over the limit of " + maxBytes);
    }
    return Text.printable(UTF_8.decode(text).toString());
  }

  ByteBuffer bytes() throws DataFormatException {
    return take(take(Integer.BYTES).getInt());
  }

  private ByteBuffer take(int length) throws DataFormatException {
    if (length < 0 || length > in.remaining()) {
      throw new DataFormatException("a field runs past the end of its record");
    }
    ByteBuffer field = in.slice(in.position(), length);
    in.position(in.position() + length);
    return field;
  }
}
