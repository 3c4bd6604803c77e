package io.ringway.internal.stats.writer;

import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.OwnerRequest;
import io.ringway.internal.stats.ProcessInfo;
import io.ringway.internal.stats.Protocol;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.SocketState;
import io.ringway.internal.stats.Sum;
import io.ringway.internal.stats.Text;
import io.ringway.internal.stats.format.Layout.Header;
import io.ringway.internal.stats.format.SegmentException;
import io.ringway.internal.stats.format.Source;
import io.ringway.internal.stats.parser.Carried;
import io.ringway.internal.stats.parser.SegmentParser;
import io.ringway.internal.stats.parser.Snapshot;
import io.ringway.internal.stats.parser.StatsFolder;
import java.io.IOException;
import java.lang.invoke.VarHandle;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A process's counters, and the segment that shows them. Any thread may call any method. */
public final class Stats {
  public static final int ERRORS_KEPT = ErrorTable.ENTRIES;

  /** A crashed process's file is evidence, which a restart should not destroy at once. */
  static final int DEAD_SEGMENTS_KEPT = 3;

  /** Private memory is committed whole, and only the exit report looks at its rows. */
  private static final int MAX_PRIVATE_SLOTS = 1024;

  private final Segment segment;
  private final Ledger ledger;
  private final @Nullable StatsFolder folder;
  private final @Nullable Path file;
  private final ErrorTable errors;
  private final @Nullable OwnerRequest levelRequest;
  private final @Nullable OwnerRequest accelerationRequest;

  private volatile @Nullable UnaryOperator<Snapshot> addUnseen;

  /** Guarded by this, and made late to keep it out of the start. */
  private @Nullable Presence presence;

  private Stats(Segment segment, @Nullable StatsFolder folder, @Nullable Path file) {
    this.segment = segment;
    this.ledger = new Ledger(segment);
    this.folder = folder;
    this.file = file;
    errors = new ErrorTable(segment);
    levelRequest = file == null ? null : OwnerRequest.forLogLevel(file);
    accelerationRequest = file == null ? null : OwnerRequest.forAcceleration(file);
    ledger.showAcceleration(true);
  }

  /** As below, for a caller whose threads may all write to the file. */
  public static Stats open(Optional<Path> dir, int socketSlots, Consumer<String> warn) {
    return open(dir, socketSlots, Segment.CALLING_THREAD, warn);
  }

  /**
   * Makes this process's segment in {@code dir}, or in the user's default folder if that is empty.
   * On failure it warns once and counts in private memory. From then on {@code fileThreads} make
   * the file grow, so that opening a slot does no file I/O.
   */
  public static Stats open(
      Optional<Path> dir, int socketSlots, Executor fileThreads, Consumer<String> warn) {
    Path path = dir.orElse(null);
    String cause;
    try {
      path = path != null ? path : StatsFolder.defaultPath();
      return inFolder(StatsFolder.forWriting(path), socketSlots, fileThreads);
    } catch (IOException e) {
      cause = Text.cause(e);
    } catch (RuntimeException e) {
      cause = e.toString();
    }
    warn.accept(
        Text.printable(
            "cannot make the stats segment in "
                + (path != null ? path : "/dev/shm")
                + ": "
                + cause
                + ". ringway-stats will not see this process; set ringway.stats.dir to another folder."));
    return inMemory(socketSlots);
  }

  /** Counts with no file. Totals are exact; at most 1,024 sockets have rows in a snapshot. */
  public static Stats inMemory(int socketSlots) {
    int slots = Math.min(socketSlots, MAX_PRIVATE_SLOTS);
    return new Stats(Segment.inMemory(ProcessInfo.current(), slots), null, null);
  }

  private static Stats inFolder(StatsFolder folder, int socketSlots, Executor fileThreads)
      throws IOException {
    ProcessInfo process = ProcessInfo.current();
    Path draft = folder.createDraft(process);
    try {
      Segment segment = Segment.inFile(draft, process, socketSlots, fileThreads);
      return new Stats(segment, folder, StatsFolder.publish(draft));
    } catch (IOException | RuntimeException e) {
      Files.deleteIfExists(draft);
      throw e;
    }
  }

  /** Opens a socket's slot, on {@link DataPath#KERNEL}. Past the slot limit it still counts. */
  public SocketSlot openSocket(
      Protocol protocol,
      SocketState state,
      InetSocketAddress local,
      @Nullable InetSocketAddress remote,
      Reason reason) {
    return ledger.openSocket(protocol, state, local, remote, reason);
  }

  /** Opens a ring's slot. It is closed by itself, before or after its owner. */
  public Slot openRing(SocketSlot owner, String manager) {
    return ledger.openRing(owner, manager, null);
  }

  /** As above, for a ring that serves one of the socket's several peers. */
  public Slot openRing(SocketSlot owner, String manager, InetSocketAddress peer) {
    return ledger.openRing(owner, manager, peer);
  }

  /** Opens the slot of a device's queue of datagrams, which serves many sockets. */
  public Slot openQueue(String name) {
    return ledger.openQueue(name);
  }

  public Slot openPool(String name, String settingToChange) {
    return ledger.openPool(name, settingToChange);
  }

  public Slot openSelector() {
    return ledger.openSelector();
  }

  /** Adds to the latest errors. The socket may be closed, or null if the error has none. */
  public void recordError(
      @Nullable SocketSlot socket, String syndrome, Source source, String detail) {
    synchronized (ledger) {
      errors.add(socket, syndrome, source, detail);
    }
  }

  /**
   * Says what to make of the process's TCP sockets that have no slot.
   *
   * @param fabricOnTcp whether some of those with other hosts may be the fabric's own
   */
  public void describeUnseen(Reason reason, boolean fabricOnTcp) {
    @SuppressWarnings("EnumOrdinal") // The segment names each code.
    int code = reason.ordinal();
    segment.memory.putInt(Header.UNSEEN_REASON, code);
    segment.memory.putInt(Header.FABRIC_ON_TCP, fabricOnTcp ? 1 : 0);
  }

  /** Has each {@link #snapshot} completed with the sockets that have no slot. */
  public void completeSnapshotsWith(UnaryOperator<Snapshot> addUnseen) {
    this.addUnseen = addUnseen;
  }

  public Carried carried() throws SegmentException {
    return Carried.parse(segment.memory);
  }

  public void showLogLevel(int code) {
    VarHandle.releaseFence();
    segment.memory.putInt(Header.LOG_LEVEL, code);
  }

  /** The code of the log level that the owner has asked for, or {@link OwnerRequest#NONE}. */
  public int takeLevelRequest() {
    return levelRequest == null ? OwnerRequest.NONE : levelRequest.take();
  }

  /** Whether there is a file, beside which the owner could leave a request. */
  public boolean takesRequests() {
    return file != null;
  }

  /** The state that the owner has asked for, as a code of {@link OwnerRequest}. */
  public int takeAccelerationRequest() {
    return accelerationRequest == null ? OwnerRequest.NONE : accelerationRequest.take();
  }

  /** Comes once the state is in force, since the owner takes it for the answer. */
  public void showAcceleration(boolean enabled) {
    ledger.showAcceleration(enabled);
  }

  /** Shows that the process lives, and publishes what unlisted sockets counted. Once a second. */
  public void heartbeat() {
    beat();
    showPresence();
  }

  private synchronized void showPresence() {
    if (presence != null) {
      presence.renewLock();
    } else if (file != null) {
      presence = new Presence(segment);
    }
  }

  private void beat() {
    ledger.publishUnlisted();
    segment.memory.putLong(Header.HEARTBEAT_MILLIS, System.currentTimeMillis());
  }

  /** Removes all but the newest few files of dead processes. Not for the application's threads. */
  public void removeDeadSegments() {
    try {
      if (folder != null) {
        folder.removeDead(DEAD_SEGMENTS_KEPT);
      }
    } catch (IOException ignored) {
      // Housekeeping: the next process tries again, and "ringway-stats clean" names the cause.
    }
    showPresence(); // Afterwards, since looking at its own file costs a process its lock.
  }

  /** Follows the sockets that open from now on, for the run log. */
  public SocketCensus startCensus() {
    return ledger.startCensus();
  }

  /** One total, without the cost of a snapshot. Unlisted sockets count as of the last heartbeat. */
  public long total(Counter counter) {
    return ledger.total(counter);
  }

  public long total(Sum sum) {
    return sum.parts.stream().mapToLong(this::total).sum();
  }

  public Snapshot snapshot() {
    UnaryOperator<Snapshot> complete = addUnseen;
    return complete == null ? parse() : complete.apply(parse());
  }

  private Snapshot parse() {
    ledger.publishUnlisted();
    try {
      synchronized (ledger) {
        return SegmentParser.parse(segment.memory);
      }
    } catch (SegmentException e) {
      throw new IllegalStateException("something else has written to " + file, e);
    }
  }

  /**
   * Tells readers that have the segment mapped that the process has exited, and removes the file.
   * Slots stay safe to open, write and close.
   */
  public void close() {
    beat();
    VarHandle.releaseFence();
    segment.memory.putInt(Header.EXITED, 1);
    try {
      if (file != null) {
        Files.deleteIfExists(file);
      }
      segment.closeFile();
    } catch (IOException | SecurityException ignored) {
      // The file is marked as exited, so a later process removes it.
    }
  }
}
