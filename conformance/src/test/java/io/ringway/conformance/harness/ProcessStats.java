package io.ringway.conformance.harness;

import io.ringway.internal.stats.Scope;
import io.ringway.internal.stats.format.ErrorEntry;
import io.ringway.internal.stats.parser.Row;
import io.ringway.internal.stats.parser.SegmentFile;
import io.ringway.internal.stats.parser.Snapshot;
import io.ringway.internal.stats.parser.StatsFolder;
import java.io.IOException;
import java.net.SocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;

/** The stats that one process publishes, read as ringway-stats reads them. */
public final class ProcessStats {
  private final SegmentFile segment;

  private ProcessStats(Path folder) throws Exception {
    StatsFolder stats = new StatsFolder(folder);
    AtomicReference<SegmentFile> found = new AtomicReference<>();
    Await.until(
        "a segment is published in " + folder,
        () -> {
          try {
            for (Path file : stats.files()) {
              SegmentFile candidate = SegmentFile.open(file);
              candidate.process();
              found.set(candidate);
            }
          } catch (IOException stillBeingLaidOut) {
            return false;
          }
          return found.get() != null;
        });
    segment = found.get();
  }

  /** The child must have opened a channel. What this returns stays readable after its end. */
  public static ProcessStats of(Child child) throws Exception {
    return new ProcessStats(child.statsFolder());
  }

  /** In a child, its own stats. */
  public static ProcessStats own() throws Exception {
    return new ProcessStats(Path.of(System.getProperty("ringway.stats.dir")));
  }

  public List<ErrorEntry> errors() throws IOException {
    return segment.errors();
  }

  public Snapshot read() throws IOException {
    return segment.read();
  }

  /** The open sockets that have a peer, oldest first. */
  public List<Row> connections() throws IOException {
    return read().openRows(Scope.SOCKET).stream()
        .filter(row -> row.remote() != null)
        .sorted(Comparator.comparingLong(Row::id))
        .toList();
  }

  /** The row of an open channel of that process. */
  public Row rowOf(SocketChannel channel) throws IOException {
    return rowOf(channel.getLocalAddress(), channel.getRemoteAddress());
  }

  /** The row of an open connection of any kind. */
  public Row rowOf(SocketAddress local, SocketAddress remote) throws IOException {
    return connections().stream()
        .filter(row -> local.equals(row.local()) && remote.equals(row.remote()))
        .reduce((older, newer) -> newer)
        .orElseThrow(() -> new AssertionError("the stats do not list " + local + " to " + remote));
  }
}
