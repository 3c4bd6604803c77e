package io.ringway.conformance.offswitch;

import static io.ringway.internal.stats.Counter.RX_ACCELERATED_PACKETS;
import static io.ringway.internal.stats.Counter.RX_KERNEL_PACKETS;
import static io.ringway.internal.stats.Counter.TX_ACCELERATED_PACKETS;
import static io.ringway.internal.stats.Counter.TX_KERNEL_PACKETS;

import io.ringway.conformance.harness.Acceleration;
import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.ProcessStats;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Scope;
import io.ringway.internal.stats.parser.Row;
import java.util.Comparator;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.Callable;

/** A child, and what its counters prove about the path of each socket that carries traffic. */
record Party(Child child) {
  /** So many calls in a row on one path, with none on the other, show where a direction is. */
  private static final int CALLS = 50;

  enum Way {
    IN(RX_KERNEL_PACKETS, RX_ACCELERATED_PACKETS),
    OUT(TX_KERNEL_PACKETS, TX_ACCELERATED_PACKETS);

    final Counter kernel;
    final Counter accelerated;

    Way(Counter kernel, Counter accelerated) {
      this.kernel = kernel;
      this.accelerated = accelerated;
    }
  }

  String ask(Object... words) throws Exception {
    StringJoiner line = new StringJoiner(" ");
    for (Object word : words) {
      line.add(word.toString());
    }
    return child.ask(line);
  }

  long count(Object... words) throws Exception {
    return Long.parseLong(ask(words));
  }

  void accelerate(boolean on) throws Exception {
    Acceleration.set(child, on);
  }

  /** Waits until the service thread has had a whole second to act on any news. */
  void awaitTicks() throws Exception {
    ProcessStats stats = ProcessStats.of(child);
    for (int ticks = 0; ticks < 2; ticks++) {
      Object last = stats.read().process().heartbeatMillis();
      Await.until("the child ticks", () -> !last.equals(stats.read().process().heartbeatMillis()));
    }
  }

  long total(Counter counter) throws Exception {
    return ProcessStats.of(child).read().total(counter);
  }

  /** The open sockets that are no listeners are numbered from 0, oldest first. */
  Row socket(int number) throws Exception {
    return socket(ProcessStats.of(child), number);
  }

  private static Row socket(ProcessStats stats, int number) throws Exception {
    return stats.read().openRows(Scope.SOCKET).stream()
        .filter(row -> !row.state().equals("listening"))
        .sorted(Comparator.comparingLong(Row::id))
        .toList()
        .get(number);
  }

  /** Waits until both directions run past the kernel, and the socket shows this path. */
  void awaitAccelerated(int number, String path) throws Exception {
    for (Way way : Way.values()) {
      awaitCalls(number, way.accelerated, way.kernel);
    }
    awaitLabels(number, path, "none");
  }

  /** Waits until both directions run through the kernel, and the socket shows this reason. */
  void awaitKernel(int number, String reason) throws Exception {
    for (Way way : Way.values()) {
      awaitCalls(number, way.kernel, way.accelerated);
    }
    awaitLabels(number, "kernel", reason);
  }

  void awaitCalls(int number, Counter growing, Counter still) throws Exception {
    ProcessStats stats = ProcessStats.of(child);
    Row[] since = {socket(stats, number)};
    await(
        growing + " alone grows",
        number,
        () -> {
          Row now = socket(stats, number);
          if (now.get(still) != since[0].get(still)) {
            since[0] = now;
          }
          return now.get(growing) - since[0].get(growing) >= CALLS;
        });
  }

  void awaitLabels(int number, String path, String reason) throws Exception {
    ProcessStats stats = ProcessStats.of(child);
    await(
        "it shows " + path + " and " + reason,
        number,
        () -> {
          Row now = socket(stats, number);
          return List.of(now.path(), now.reason()).equals(List.of(path, reason));
        });
  }

  private void await(String what, int number, Callable<Boolean> condition) throws Exception {
    try {
      Await.until(what, () -> !child.isAlive() || condition.call());
    } catch (AssertionError late) {
      throw new AssertionError(late.getMessage() + ": " + socket(number), late);
    }
    if (!child.isAlive()) {
      throw new AssertionError("the child has failed: " + child.standardError());
    }
  }
}
