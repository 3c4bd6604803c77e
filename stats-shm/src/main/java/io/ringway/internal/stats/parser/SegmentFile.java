package io.ringway.internal.stats.parser;

import io.ringway.internal.stats.ProcessInfo;
import io.ringway.internal.stats.Text;
import io.ringway.internal.stats.format.ErrorEntry;
import io.ringway.internal.stats.format.Layout;
import io.ringway.internal.stats.format.Regions;
import io.ringway.internal.stats.format.SegmentException;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;

/**
 * A segment mapped read-only. It stays readable after its process has removed the file, and it
 * never follows a name to another process's file.
 */
public final class SegmentFile {
  private interface Reading<T> {
    T from(ByteBuffer segment) throws SegmentException;
  }

  private final Path path;
  private final ByteBuffer memory;

  private SegmentFile(Path path, ByteBuffer memory) {
    this.path = path;
    this.memory = memory;
  }

  /** Maps the file. {@link Text#cause} words any failure, here and in the other methods. */
  public static SegmentFile open(Path path) throws IOException {
    if (!Files.readAttributes(path, BasicFileAttributes.class).isRegularFile()) {
      throw new SegmentException("not a regular file");
    }
    try (FileChannel channel = FileChannel.open(path)) {
      long bytes = Math.min(channel.size(), Integer.MAX_VALUE);
      return new SegmentFile(
          path, channel.map(FileChannel.MapMode.READ_ONLY, 0, bytes).order(Layout.ORDER));
    }
  }

  public Path path() {
    return path;
  }

  /** Reads the header alone. */
  public ProcessInfo process() throws SegmentException {
    return whileUncut(segment -> new Regions(segment).process());
  }

  public Snapshot read() throws SegmentException {
    return whileUncut(segment -> SegmentParser.parse(segment, Runtime.getRuntime().maxMemory()));
  }

  public Carried carried() throws SegmentException {
    return whileUncut(Carried::parse);
  }

  /** The latest errors, oldest first. */
  public List<ErrorEntry> errors() throws SegmentException {
    return whileUncut(ErrorParser::parse);
  }

  /** The code of the process's log level, or zero if it shows none. */
  public int logLevel() throws SegmentException {
    return whileUncut(segment -> new Regions(segment).logLevel());
  }

  /** The JVM reports a touch of a lost page late and at no fixed place, so look first. */
  private <T> T whileUncut(Reading<T> reading) throws SegmentException {
    File file = path.toFile();
    if (file.length() < memory.capacity() && file.exists()) {
      throw cutWhileMapped();
    }
    try {
      return reading.from(memory);
    } catch (InternalError pageGone) {
      throw cutWhileMapped();
    } catch (OutOfMemoryError e) {
      // All that the reading took is garbage by now, so other segments can still be read.
      throw new SegmentException(Text.heapTooSmall("the segment"));
    }
  }

  private static SegmentException cutWhileMapped() {
    return new SegmentException("the file was cut short while it was being read");
  }
}
