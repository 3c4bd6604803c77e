package io.ringway.frameworks;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.ProcessStats;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.parser.Snapshot;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Predicate;

/** The bytes that one process moved during a round of work, by its own stats. */
public record Traffic(long receivedAccelerated, long sentAccelerated, long throughKernel) {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  /** One round of work: the bytes of its payloads, and the traffic of each process watched. */
  public record Round(long payloadBytes, List<Traffic> traffic) {
    /** Whether each process moved the payloads both ways, and not one byte through the kernel. */
    public boolean bypassedTheKernel() {
      return traffic.stream()
          .allMatch(
              each ->
                  each.receivedAccelerated() >= payloadBytes
                      && each.sentAccelerated() >= payloadBytes
                      && each.throughKernel() == 0);
    }
  }

  /**
   * Repeats work, which returns its payload bytes, until a round meets the goal. The upgrade thus
   * lands in the middle of traffic, however long it takes.
   */
  public static void repeatUntil(Predicate<Round> goal, Callable<Long> work, Child... children)
      throws Exception {
    List<ProcessStats> stats = new ArrayList<>();
    for (Child child : children) {
      stats.add(ProcessStats.of(child));
    }
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    Round round;
    do {
      round = measure(work, stats);
      assertThat(round.payloadBytes()).isPositive();
      if (goal.test(round)) {
        return;
      }
    } while (System.nanoTime() - deadline < 0);
    StringBuilder message = new StringBuilder("no round went over rings. The last: " + round);
    for (ProcessStats each : stats) {
      message.append('\n').append(each.read().reasons());
    }
    throw new AssertionError(message);
  }

  private static Round measure(Callable<Long> work, List<ProcessStats> stats) throws Exception {
    List<Traffic> before = new ArrayList<>();
    for (ProcessStats each : stats) {
      before.add(of(each.read()));
    }
    long payloadBytes = work.call();
    List<Traffic> traffic = new ArrayList<>();
    for (int i = 0; i < stats.size(); i++) {
      traffic.add(of(stats.get(i).read()).since(before.get(i)));
    }
    return new Round(payloadBytes, traffic);
  }

  private static Traffic of(Snapshot stats) {
    return new Traffic(
        stats.total(Counter.RX_ACCELERATED_BYTES),
        stats.total(Counter.TX_ACCELERATED_BYTES),
        stats.total(Counter.RX_KERNEL_BYTES) + stats.total(Counter.TX_KERNEL_BYTES));
  }

  private Traffic since(Traffic earlier) {
    return new Traffic(
        receivedAccelerated - earlier.receivedAccelerated,
        sentAccelerated - earlier.sentAccelerated,
        throughKernel - earlier.throughKernel);
  }
}
