package io.ringway.reader.metrics;

import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.CounterInfo;
import io.ringway.internal.stats.Scope;
import io.ringway.internal.stats.Text;
import io.ringway.internal.stats.parser.Row;
import io.ringway.internal.stats.parser.Snapshot;
import io.ringway.internal.stats.parser.Snapshot.ReasonTally;
import io.ringway.reader.source.Contents;
import io.ringway.reader.source.Failure;
import io.ringway.reader.source.Found;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;

/** The live processes of a folder as Prometheus metrics, read afresh at each scrape. */
public final class Metrics implements MultiCollector {
  /** Reads the folder anew. */
  public interface Folder {
    Contents read() throws Failure;
  }

  private static final int SKIPPED_NAMED = 10;

  private final Folder folder;
  private final boolean perSocket;
  private final Consumer<String> warn;
  private Set<String> lastFailures = Set.of();

  public Metrics(Folder folder, boolean perSocket, Consumer<String> warn) {
    this.folder = folder;
    this.perSocket = perSocket;
    this.warn = warn;
  }

  @Override
  public synchronized MetricSnapshots collect() {
    MetricFamilies families = new MetricFamilies();
    Set<String> failures = new HashSet<>();
    int processes = 0;
    Contents contents = contents(failures);
    for (Found found : contents.found()) {
      try {
        if (found.live()) {
          addProcess(families, labels(found), found.readWithUnseen());
          addRelease(families, found);
          processes++;
        }
      } catch (Failure damaged) {
        failures.add(damaged.getMessage());
      }
    }
    families.gauge("processes", "Live processes that have a segment.", Labels.EMPTY, processes);
    families.gauge(
        "unreadable_segments", "Segments that could not be read.", Labels.EMPTY, failures.size());
    families.gauge(
        "skipped_folders",
        "Subfolders that were not searched, or not to their end.",
        Labels.EMPTY,
        contents.skipped().size());
    contents.skipped().stream()
        .limit(SKIPPED_NAMED)
        .forEach(skipped -> failures.add("passed over " + skipped.getMessage()));
    failures.stream().filter(failure -> !lastFailures.contains(failure)).forEach(warn);
    lastFailures = failures;
    return families.build();
  }

  /** A folder that cannot be listed fails the scrape, since no processes would look healthy. */
  private Contents contents(Set<String> failures) {
    try {
      Contents contents = folder.read();
      contents.failures().forEach(failure -> failures.add(failure.getMessage()));
      return contents;
    } catch (Failure e) {
      throw new IllegalStateException(e.getMessage(), e);
    }
  }

  /** A pid alone may be reused, or be the same in two containers. */
  private static Labels labels(Found found) {
    Labels labels =
        Labels.of(
            "name", found.process().name(),
            "pid", Long.toString(found.process().pid()),
            "started", Long.toString(found.process().startMillis()));
    if (found.isInContainer()) {
      labels = labels.add("pid_namespace", Long.toString(found.process().pidNamespace()));
      if (!found.hostName().isEmpty()) {
        // Not "container", which Kubernetes' discovery sets to the exporter's own.
        labels = labels.add("hostname", found.hostName());
      }
      if (found.hostPid().isPresent()) {
        labels = labels.add("host_pid", Long.toString(found.hostPid().getAsLong()));
      }
    }
    // The uid also keeps one user from writing into the series of another.
    return found.isAnotherUsers() ? labels.add("uid", Long.toString(found.uid())) : labels;
  }

  private void addProcess(MetricFamilies families, Labels process, Snapshot snapshot) {
    for (CounterInfo counter : snapshot.counters()) {
      families.add("", counter, process, snapshot.total(counter.key()));
    }
    for (ReasonTally reason : snapshot.reasons()) {
      Labels labels = process.add("reason", reason.key());
      families.gauge(
          "reason_sockets",
          "Sockets, open or closed, by their latest reason to be on the kernel.",
          labels,
          (double) reason.sockets());
      families.gauge(
          "reason_kernel_bytes",
          "Bytes that those sockets moved through the kernel.",
          labels,
          (double) reason.kernelBytes());
    }
    for (Row pool : snapshot.openRows(Scope.POOL)) {
      families.gauge(
          "pool_usage_ratio",
          "The share of a pool that is in use.",
          process.add("pool", pool.name()).add("setting", pool.setting()),
          (double) pool.get(Counter.POOL_IN_USE)
              / (double) Math.max(1, pool.get(Counter.POOL_SIZE)));
    }
    if (perSocket) {
      snapshot.openRows(Scope.SOCKET).forEach(row -> addSocket(families, snapshot, process, row));
    }
  }

  private static void addRelease(MetricFamilies families, Found found) throws Failure {
    String release = found.release();
    families.buildInfo(labels(found).add("version", release.isEmpty() ? "unknown" : release));
  }

  private static void addSocket(
      MetricFamilies families, Snapshot snapshot, Labels process, Row socket) {
    Labels labels =
        process.merge(
            Labels.of(
                "socket", Long.toString(socket.id()),
                "protocol", socket.protocol(),
                "local", Text.address(socket.local()),
                "remote", Text.address(socket.remote())));
    for (CounterInfo counter : snapshot.counters()) {
      if (counter.scope() == Scope.SOCKET) {
        families.add("socket_", counter, labels, socket.get(counter.key()));
      }
    }
    families.gauge(
        "socket_path",
        "Always 1. The labels give the socket's path, and its reason to be on the kernel.",
        labels.add("path", socket.path()).add("reason", socket.reason()),
        1);
  }
}
