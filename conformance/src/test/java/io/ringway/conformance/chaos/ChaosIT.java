package io.ringway.conformance.chaos;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Acceleration;
import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.NetworkNamespace;
import io.ringway.conformance.harness.ProcessStats;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Scope;
import io.ringway.internal.stats.parser.Snapshot;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * {@code -Dconformance.seed=N} chooses the faults and the scripts, though not how they interleave.
 */
@Tag("slow")
class ChaosIT {
  private static final long SEED = Long.getLong("conformance.seed", 20_240_401);
  private static final Duration LENGTH = Duration.ofSeconds(27);
  private static final int NODES = 4;

  /**
   * The first nodes are never killed, so that no death ends a hang or clears up a leak of theirs.
   */
  private static final int SURVIVORS = 2;

  /**
   * Three for the service thread. A session takes four, and one for each selector at either end. A
   * node that calls itself holds both ends of that session.
   */
  private static final int DESCRIPTORS_KEPT = 3 + (4 + 2 * Node.SELECTORS) * (NODES + 1);

  private record Member(int number, Child child, ProcessStats stats, int descriptorsAtStart) {}

  private final SplittableRandom random = new SplittableRandom(SEED);
  private final List<Member> members = new ArrayList<>();
  private final Set<String> killed = new HashSet<>();
  private final Set<Integer> seenOff = new HashSet<>();
  private int started;

  @Test
  void everyByteArrivesAndNothingIsLeftBehind() throws Exception {
    System.out.println("Chaos with -Dconformance.seed=" + SEED);
    try (NetworkNamespace network = NetworkNamespace.create()) {
      try {
        for (int place = 0; place < NODES; place++) {
          members.add(start(place, network));
        }
        introduce();
        long deadline = System.nanoTime() + LENGTH.toNanos();
        for (int round = 0; System.nanoTime() - deadline < 0; round++) {
          disturb(round % 3 == 2, network);
        }
        finish();
      } catch (AssertionError | IOException failure) {
        throw new AssertionError("with -Dconformance.seed=" + SEED + ": " + failure, failure);
      } finally {
        for (Member member : members) {
          member.child.close();
        }
      }
    }
  }

  private Member start(int place, NetworkNamespace network) throws Exception {
    int number = started++;
    Child child =
        Jvm.on(place % 2 == 0 ? Jdk.first() : Jdk.last())
            .ringway()
            .in(network)
            .option("-Xmx128m")
            .set("rq", place % 2 == 0 ? "striding" : "regular")
            .set("memory.limit", "2m")
            .start(Node.class, number, random.nextLong());
    child.nextLine();
    return new Member(number, child, ProcessStats.of(child), descriptors(child));
  }

  private void introduce() throws Exception {
    String numbers = members.stream().map(member -> " " + member.number).collect(joining());
    for (Member member : members) {
      member.child.ask("peers" + numbers);
    }
  }

  /** Stops a node for a while. A kill lands during that stop, and may hit the stopped node. */
  private void disturb(boolean kills, NetworkNamespace network) throws Exception {
    Thread.sleep(random.nextInt(200, 900));
    assertOnlyDeathsBrokeConnections();
    Child stopped = members.get(random.nextInt(NODES)).child;
    switchOneOff();
    stopped.signal("STOP");
    Thread.sleep(Script.size(random, 1_500));
    int place = random.nextInt(SURVIVORS, NODES);
    Member victim = members.get(place);
    if (kills) {
      killed.add(Integer.toString(victim.number));
      victim.child.kill();
    }
    if (stopped.isAlive()) {
      stopped.signal("CONT");
    }
    if (kills) {
      assertThat(victim.child.awaitExit()).as(victim.child.standardError()).isEqualTo(128 + 9);
      members.set(place, start(place, network));
      victim.child.close();
      introduce();
    }
  }

  /** Asks one node, or none, to be off, and the others to be on. Each acts at a time of its own. */
  private void switchOneOff() throws IOException {
    int off = random.nextInt(NODES + 1);
    for (int place = 0; place < NODES; place++) {
      Member member = members.get(place);
      if (member.stats.read().isSwitchedOff()) {
        seenOff.add(member.number);
      }
      Acceleration.ask(member.child, place != off);
    }
  }

  private void assertOnlyDeathsBrokeConnections() throws Exception {
    for (Member member : members) {
      assertThat(Stream.of(member.child.ask("breaks").split("\t")))
          .as("what node %d says of living peers", member.number)
          .filteredOn(report -> !report.isEmpty() && !killed.contains(report.split(" ", 2)[0]))
          .isEmpty();
    }
  }

  private void finish() throws Exception {
    for (Member member : members) {
      member.child.ask("finish");
    }
    for (Member member : members) {
      awaitEqual("0 callers, open: []", () -> member.child.ask("finish"));
    }
    assertOnlyDeathsBrokeConnections();
    for (Member member : members) {
      awaitEqual(List.of(), () -> leaksOf(member));
      assertThat(member.stats.read().total(Counter.RING_ERROR_COMPLETIONS)).isZero();
    }
    assertThat(killed).hasSizeGreaterThan(1);
    assertThat(seenOff).as("nodes that were switched off").hasSizeGreaterThan(1);
    assertEveryPathWasUsed(members.get(0), true);
    assertEveryPathWasUsed(members.get(1), false);
  }

  private static void awaitEqual(Object expected, Callable<Object> actual) throws Exception {
    try {
      Await.until("a node has " + expected, () -> actual.call().equals(expected));
    } catch (AssertionError late) {
      assertThat(actual.call()).as(late.getMessage()).isEqualTo(expected);
      throw late;
    }
  }

  private static List<String> leaksOf(Member member) throws IOException {
    List<String> leaks = new ArrayList<>();
    Snapshot stats = member.stats.read();
    member.stats.connections().forEach(row -> leaks.add(row.toString()));
    stats.openRows(Scope.RING).forEach(row -> leaks.add(row.toString()));
    if (stats.total(Counter.POOL_IN_USE) != 0) {
      leaks.add(stats.total(Counter.POOL_IN_USE) + " bytes of the memory limit");
    }
    int descriptors = descriptors(member.child) - member.descriptorsAtStart;
    if (descriptors > DESCRIPTORS_KEPT) {
      leaks.add(descriptors + " descriptors");
    }
    long arenas =
        Files.readAllLines(Path.of("/proc/" + member.child.pid() + "/maps")).stream()
            .filter(line -> line.contains("memfd:ringway-arena"))
            .map(line -> line.split(" +", -1)[4])
            .distinct()
            .count();
    if (arenas > NODES) {
      leaks.add(arenas + " arenas, which is more than one for each living node");
    }
    return leaks;
  }

  private static int descriptors(Child child) {
    return new File("/proc/" + child.pid() + "/fd").list().length;
  }

  private static void assertEveryPathWasUsed(Member member, boolean striding) throws Exception {
    Snapshot stats = member.stats.read();
    long completed = Long.parseLong(member.child.ask("completed"));
    System.out.printf(
        "Node %d: %d calls, %d MiB of which %d on rings, %d returns for want of memory%n",
        member.number,
        completed,
        stats.trafficBytes() >> 20,
        stats.acceleratedBytes() >> 20,
        stats.total(Counter.RING_KERNEL_RETURNS));
    assertThat(completed).as("calls completed").isGreaterThan(20);
    assertThat(stats.acceleratedBytes()).isGreaterThan(stats.trafficBytes() / 20);
    assertThat(stats.total(Counter.RING_KERNEL_RETURNS)).as("returns to the kernel").isPositive();
    assertThat(stats.total(Counter.RING_BUFFERS_CONSUMED)).as("receive buffers used").isPositive();
    assertThat(stats.total(Counter.RING_STRIDES) > 0).as("strides were used").isEqualTo(striding);
  }
}
