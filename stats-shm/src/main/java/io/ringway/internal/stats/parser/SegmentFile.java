package io.ringway.internal.stats.parser;

import io.ringway.internal.stats.ProcessInfo;
import io.ringway.internal.stats.Text;
import io.ringway.internal.stats.format.ErrorEntry;
import io.ringway.internal.stats.format.Fields;
import io.ringway.internal.stats.format.Layout;
import io.ringway.internal.stats.format.Layout.PresenceRecord;
import io.ringway.internal.stats.format.Layout.RegionType;
import io.ringway.internal.stats.format.Regions;
import io.ringway.internal.stats.format.Regions.Region;
import io.ringway.internal.stats.format.SegmentException;
import io.ringway.internal.stats.parser.OpenFolder.Status;
import java.io.File;
import java.io.IOException;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/**
 * A segment mapped read-only. It stays readable after its process has removed the file, and it
 * never follows a name to another process's file.
 */
public final class SegmentFile {
  private interface Reading<T> {
    T from(ByteBuffer segment) throws SegmentException;
  }

  /** What the writer's lock says. A writer that has promised none may be alive without it. */
  private enum Lock {
    HELD,
    RELEASED,
    UNKNOWN
  }

  private record Presence(String hostName, boolean locks) {}

  private final Path path;
  private final Status status;
  private final ByteBuffer memory;
  private volatile Lock lock;

  private SegmentFile(Path path, Status status, FileChannel channel) throws IOException {
    this.path = path;
    this.status = status;
    long bytes = Math.min(channel.size(), Integer.MAX_VALUE);
    memory = channel.map(FileChannel.MapMode.READ_ONLY, 0, bytes).order(Layout.ORDER);
    lock = probe(channel);
  }

  /** Maps the file. {@link Text#cause} words any failure, here and in the other methods. */
  public static SegmentFile open(Path path) throws IOException {
    Status status = requireFile(Status.of(path));
    try (FileChannel channel = FileChannel.open(path)) {
      return new SegmentFile(path, status, channel);
    }
  }

  /** As above, for a file that was found and not named by the user. It follows no link. */
  public static SegmentFile open(OpenFolder folder, Path path) throws IOException {
    Status status = requireFile(folder.status(path));
    try (FileChannel channel = folder.channel(path, StandardOpenOption.READ)) {
      return new SegmentFile(path, status, channel);
    }
  }

  private static Status requireFile(Status status) throws SegmentException {
    if (!status.isFile()) {
      throw new SegmentException("not a regular file");
    }
    return status;
  }

  public Path path() {
    return path;
  }

  /** The file as it was when it was opened. */
  public Status status() {
    return status;
  }

  /** Empty in the process's first moments, and for an older release. */
  public String hostName() throws SegmentException {
    return whileUncut(SegmentFile::presence).hostName();
  }

  /** Whether a process held the file's lock at the last look. */
  public boolean isLocked() {
    return lock == Lock.HELD;
  }

  /** Goes by the last look at the lock, where the pid means nothing here. */
  public boolean isLive() throws SegmentException {
    ProcessInfo process = process();
    return switch (lock) {
      case HELD -> !process.exited();
      case RELEASED -> process.sharesPidNamespace() && process.isLive();
      case UNKNOWN -> process.isLive();
    };
  }

  /** Opens the file anew, since keeping it open would take a descriptor for each segment. */
  public void lookAtLock() {
    Lock now = Lock.UNKNOWN;
    try {
      if (Status.of(path).key().equals(status.key())) {
        try (FileChannel channel = FileChannel.open(path)) {
          now = probe(channel);
        }
      }
    } catch (IOException removed) {
      // The heartbeat decides.
    }
    lock = now;
  }

  private Lock probe(FileChannel channel) {
    boolean promised = promisesLock(); // First, as the writer locks before it promises.
    // The JVM refuses two threads' overlapping locks, even shared ones.
    synchronized (SegmentFile.class) {
      try (FileLock ours = channel.tryLock(0, PresenceRecord.LOCKED_BYTES, true)) {
        return ours == null ? Lock.HELD : promised ? Lock.RELEASED : Lock.UNKNOWN;
      } catch (OverlappingFileLockException writtenByThisProcess) {
        return Lock.HELD;
      } catch (IOException noLocksHere) {
        return Lock.UNKNOWN;
      }
    }
  }

  private boolean promisesLock() {
    try {
      return whileUncut(SegmentFile::presence).locks();
    } catch (SegmentException namedWhenRead) {
      return false;
    }
  }

  private static Presence presence(ByteBuffer segment) throws SegmentException {
    Regions regions = new Regions(segment);
    if (regions.has(RegionType.PRESENCE)) {
      Region region = regions.find(RegionType.PRESENCE, PresenceRecord.BYTES, 1);
      VarHandle.acquireFence();
      if (region.used() > 0) {
        int at = region.offsetOf(0);
        return new Presence(
            Fields.getText(segment, at + PresenceRecord.HOST_NAME, PresenceRecord.HOST_NAME_BYTES),
            segment.getInt(at + PresenceRecord.LOCKS) != 0);
      }
    }
    return new Presence("", false);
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

  /** The process's release of Ringway, or empty if it does not say. */
  public String release() throws SegmentException {
    return whileUncut(segment -> new Regions(segment).release());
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
