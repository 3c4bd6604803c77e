package io.ringway.internal.trace;

import io.ringway.internal.stats.Text;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A pcapng file of raw IP packets. Each block is written at once, so the file can be read while it
 * grows and after a kill. A failure or the limit ends it with one warning. One writer at a time.
 */
final class PcapFile {
  private static final int SECTION_HEADER = 0x0A0D_0D0A;
  private static final int INTERFACE_DESCRIPTION = 1;
  private static final int ENHANCED_PACKET = 6;
  private static final int BYTE_ORDER_MAGIC = 0x1A2B_3C4D;
  private static final short LINK_TYPE_RAW = 101;
  private static final short OPTION_FLAGS = 2;
  private static final int INBOUND = 1;
  private static final int OUTBOUND = 2;

  /** A block's type, and its length at both ends. */
  private static final int FRAME_BYTES = 12;

  private static final int PACKET_FIELDS_BYTES = 20;
  private static final int PACKET_OPTIONS_BYTES = 12;

  private final Path path;
  private final long limit;
  private final Output output;

  /** Not a FileChannel, which an interrupt of the application's thread would close. */
  private volatile @Nullable RandomAccessFile file;

  private long length;

  private PcapFile(Path path, long limit, Output output) {
    this.path = path;
    this.limit = limit;
    this.output = output;
  }

  /** Replaces the file, unless another process is writing it. %p in the name is the pid. */
  static PcapFile open(Path name, long limit, Output output) {
    String pid = Long.toString(ProcessHandle.current().pid());
    PcapFile pcap = new PcapFile(Path.of(name.toString().replace("%p", pid)), limit, output);
    try {
      pcap.begin();
    } catch (IOException e) {
      pcap.stop(Text.cause(e));
    }
    return pcap;
  }

  boolean isOpen() {
    return file != null;
  }

  void write(Heading heading, byte[] packet) {
    int padded = (packet.length + 3) & ~3;
    long micros = ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
    ByteBuffer block = block(ENHANCED_PACKET, PACKET_FIELDS_BYTES + padded + PACKET_OPTIONS_BYTES);
    block.putInt(0).putLong(micros).putInt(packet.length).putInt(packet.length).put(packet);
    block.position(block.position() + padded - packet.length);
    block.putShort(OPTION_FLAGS).putShort((short) Integer.BYTES);
    append(block.putInt(heading == Heading.RX ? INBOUND : OUTBOUND));
  }

  private void begin() throws IOException {
    Set<PosixFilePermission> ownerOnly = PosixFilePermissions.fromString("rw-------");
    if (!Files.exists(path)) {
      Files.createFile(path, PosixFilePermissions.asFileAttribute(ownerOnly));
    } else if (!Files.isRegularFile(path)) {
      throw new IOException("not a regular file");
    }
    RandomAccessFile opened = new RandomAccessFile(path.toFile(), "rw");
    file = opened;
    if (opened.getChannel().tryLock() == null) {
      throw new IOException("another process is writing it; put %p in the name for a file each");
    }
    Files.setPosixFilePermissions(path, ownerOnly);
    opened.setLength(0);
    // Version 1.0 and a section of unknown length; then an interface with no snap length.
    append(block(SECTION_HEADER, 16).putInt(BYTE_ORDER_MAGIC).putInt(1 << 16).putLong(-1));
    append(block(INTERFACE_DESCRIPTION, 8).putShort(LINK_TYPE_RAW));
  }

  private static ByteBuffer block(int type, int bodyBytes) {
    int bytes = FRAME_BYTES + bodyBytes;
    return ByteBuffer.allocate(bytes)
        .putInt(bytes - Integer.BYTES, bytes)
        .putInt(type)
        .putInt(bytes);
  }

  private void append(ByteBuffer block) {
    RandomAccessFile open = file;
    if (open == null) {
      return;
    }
    if (length + block.capacity() > limit) {
      stop("it has reached ringway.trace.pcap.limit");
      return;
    }
    try {
      open.write(block.array(), block.arrayOffset(), block.capacity());
      length += block.capacity();
    } catch (IOException e) {
      stop(Text.cause(e));
    }
  }

  private void stop(String cause) {
    output.warn(Text.printable("not capturing to " + path + ": " + cause));
    RandomAccessFile open = file;
    file = null;
    try (open) {
      if (open != null && length > 0) {
        open.setLength(length); // A full disk may have taken a part of the last block.
      }
    } catch (IOException alreadyWarned) {
      // The blocks before that one can still be read.
    }
  }
}
