package io.ringway.internal.stats.runlog;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.DataFormatException;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.Inflater;

/**
 * The outside of a run log. An entry's checksum covers the entry and its region, so damage to
 * either costs that region alone.
 *
 * <pre>
 * | magic | version | count | entry | entry | ... | deflated region | deflated region | ... |
 * entry: | type | flags | offset | stored bytes | inflated bytes | CRC-32 |
 * </pre>
 */
final class Container {
  static final int VERSION = 1;
  static final int MAX_INFLATED_BYTES = 4 << 20;

  static final int VERSION_OFFSET = 8;
  static final int COUNT_OFFSET = VERSION_OFFSET + Integer.BYTES;
  static final int HEADER_BYTES = COUNT_OFFSET + Integer.BYTES;

  static final int TYPE = 0;
  static final int FLAGS = TYPE + Integer.BYTES;
  static final int OFFSET = FLAGS + Integer.BYTES;
  static final int STORED_BYTES = OFFSET + Integer.BYTES;
  static final int INFLATED_BYTES = STORED_BYTES + Integer.BYTES;
  static final int CHECKSUM = INFLATED_BYTES + Integer.BYTES;
  static final int ENTRY_BYTES = CHECKSUM + Integer.BYTES;

  private static final byte[] MAGIC = "RINGWLOG".getBytes(US_ASCII);
  private static final int PARTIAL = 1;
  private static final int MAX_REGIONS = 256;

  /** The records of a region, from the buffer's position to its limit. */
  record Content(int type, boolean partial, ByteBuffer records) {}

  private final ByteBuffer file;
  private final int count;

  Container(byte[] bytes) throws IOException {
    file = ByteBuffer.wrap(bytes);
    int known = Math.min(bytes.length, MAGIC.length);
    if (bytes.length == 0) {
      throw new IOException("the file is empty");
    } else if (!Arrays.equals(bytes, 0, known, MAGIC, 0, known)) {
      throw new IOException("not a Ringway run log");
    } else if (bytes.length < HEADER_BYTES) {
      throw new IOException("the run log is cut short, within its header");
    } else if (file.getInt(VERSION_OFFSET) != VERSION) {
      throw new IOException(
          "the run log has format version "
              + Integer.toUnsignedString(file.getInt(VERSION_OFFSET))
              + ", and this release reads version "
              + VERSION);
    }
    count = file.getInt(COUNT_OFFSET);
    if (count < 0 || count > MAX_REGIONS) {
      throw new IOException("the run log's header is damaged: it claims " + count + " regions");
    }
  }

  static byte[] pack(List<Content> regions) throws IOException {
    ByteBuffer head = ByteBuffer.allocate(entry(regions.size()));
    head.put(MAGIC).putInt(VERSION).putInt(regions.size());
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    for (Content region : regions) {
      byte[] stored = deflate(region.records());
      int entry = head.position();
      head.putInt(region.type()).putInt(region.partial() ? PARTIAL : 0);
      head.putInt(head.capacity() + body.size()).putInt(stored.length);
      head.putInt(region.records().remaining());
      head.putInt(checksum(head.slice(entry, CHECKSUM), ByteBuffer.wrap(stored)));
      body.writeBytes(stored);
    }
    ByteBuffer file = ByteBuffer.allocate(head.capacity() + body.size());
    return file.put(head.flip()).put(body.toByteArray()).array();
  }

  /** Inflates a region into {@code scratch}, leaving whatever lay behind the inflated bytes. */
  Content unpack(int type, byte[] scratch) throws DataFormatException {
    DataFormatException failure = new DataFormatException("the directory has no entry for it");
    for (int i = 0; i < count; i++) {
      if (entry(i + 1) > file.limit()) {
        throw cutShort();
      }
      ByteBuffer entry = file.slice(entry(i), ENTRY_BYTES);
      if (entry.getInt(TYPE) == type) {
        try {
          return unpack(entry, scratch);
        } catch (DataFormatException e) {
          failure = e; // This may be another region's entry, with a damaged type.
        }
      }
    }
    throw failure;
  }

  private Content unpack(ByteBuffer entry, byte[] scratch) throws DataFormatException {
    int offset = entry.getInt(OFFSET);
    int storedBytes = entry.getInt(STORED_BYTES);
    if (offset < 0 || storedBytes < 0 || storedBytes > file.limit() - offset) {
      throw cutShort();
    }
    ByteBuffer stored = file.slice(offset, storedBytes);
    if (checksum(entry.slice(0, CHECKSUM), stored) != entry.getInt(CHECKSUM)) {
      throw new DataFormatException("its checksum does not match");
    }
    long length = Integer.toUnsignedLong(entry.getInt(INFLATED_BYTES));
    if (length > MAX_INFLATED_BYTES) {
      throw new DataFormatException(
          "it would inflate to " + length + " bytes, over the limit of " + MAX_INFLATED_BYTES);
    }
    inflate(stored, scratch, (int) length);
    return new Content(
        entry.getInt(TYPE),
        (entry.getInt(FLAGS) & PARTIAL) != 0,
        ByteBuffer.wrap(scratch, 0, (int) length));
  }

  static int entry(int index) {
    return HEADER_BYTES + index * ENTRY_BYTES;
  }

  static int checksum(ByteBuffer entry, ByteBuffer stored) {
    CRC32 crc = new CRC32();
    crc.update(entry.duplicate());
    crc.update(stored.duplicate());
    return (int) crc.getValue();
  }

  private static byte[] deflate(ByteBuffer records) throws IOException {
    byte[] plain = new byte[records.remaining()];
    records.duplicate().get(plain);
    ByteArrayOutputStream stored = new ByteArrayOutputStream();
    try (DeflaterOutputStream out = new DeflaterOutputStream(stored)) {
      out.write(plain);
    }
    return stored.toByteArray();
  }

  private static void inflate(ByteBuffer stored, byte[] into, int length)
      throws DataFormatException {
    Inflater inflater = new Inflater();
    try {
      inflater.setInput(stored);
      boolean exact =
          inflater.inflate(into, 0, length) == length
              && inflater.inflate(new byte[1]) == 0
              && inflater.finished();
      if (!exact) {
        throw new DataFormatException("it does not inflate to its stated " + length + " bytes");
      }
    } finally {
      inflater.end();
    }
  }

  private static DataFormatException cutShort() {
    return new DataFormatException("it runs past the end of the file");
  }
}
