package io.ringway.benchmarks.suite.row;

import static java.util.Objects.requireNonNull;

import io.ringway.benchmarks.suite.pair.Bridge;
import io.ringway.benchmarks.suite.pair.Contender;
import io.ringway.benchmarks.suite.pair.Jvms;
import io.ringway.benchmarks.suite.pair.Pair;
import io.ringway.benchmarks.suite.pair.Plan;
import io.ringway.benchmarks.suite.pair.Round;
import io.ringway.benchmarks.suite.pair.RunningPair;
import io.ringway.benchmarks.workload.socket.VirtualThreads;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * Measures rows. The contenders of each take turns in a {@link Duel}; one failing stops no other.
 */
public final class Runner {
  private static final String NO_VIRTUAL_THREADS =
      "no virtual threads; give --java-home a JDK " + VirtualThreads.FIRST_JDK + " or later";

  private final Jvms jvms;
  private final Plan plan;
  private final Path logs;
  private final Consumer<String> progress;
  private final Map<Pair, RunningPair> running = new ConcurrentHashMap<>();
  private boolean exiting;

  public Runner(Jvms jvms, Plan plan, Path logs, Consumer<String> progress) {
    this.jvms = jvms;
    this.plan = plan;
    this.logs = logs;
    this.progress = progress;
  }

  public Map<Contender, Outcome> run(List<Row> rows) throws InterruptedException {
    Map<Contender, Outcome> outcomes = new LinkedHashMap<>();
    rows.forEach(row -> row.contenders().forEach(c -> outcomes.computeIfAbsent(c, Outcome::new)));
    Thread cleanUp = new Thread(this::stopForExit);
    Runtime.getRuntime().addShutdownHook(cleanUp);
    try {
      for (Set<Pair> heat : heats(rows)) {
        runHeat(
            outcomes.values().stream().filter(o -> heat.contains(o.contender.pair())).toList(),
            duels(
                rows.stream().filter(row -> heat.contains(row.ours().pair())).toList(), outcomes));
        stopAll();
      }
    } finally {
      stopAll();
      Runtime.getRuntime().removeShutdownHook(cleanUp);
    }
    return outcomes;
  }

  /** Splits the pairs into the smallest sets that keep the two sides of every row together. */
  static List<Set<Pair>> heats(List<Row> rows) {
    List<Set<Pair>> heats = new ArrayList<>();
    for (Row row : rows) {
      Set<Pair> heat = new HashSet<>(List.of(row.ours().pair(), row.peer().pair()));
      List<Set<Pair>> joined =
          heats.stream().filter(other -> !Collections.disjoint(other, heat)).toList();
      int place = joined.isEmpty() ? heats.size() : heats.indexOf(joined.get(0));
      heats.removeAll(joined);
      joined.forEach(heat::addAll);
      heats.add(place, heat);
    }
    return heats;
  }

  /** Rows that compare the same two contenders share their turns. */
  private static List<Duel> duels(List<Row> rows, Map<Contender, Outcome> outcomes) {
    return rows.stream()
        .map(row -> row.contenders().stream().map(c -> requireNonNull(outcomes.get(c))).toList())
        .distinct()
        .map(sides -> new Duel(sides.get(0), sides.get(1)))
        .toList();
  }

  private void runHeat(List<Outcome> heat, List<Duel> duels) throws InterruptedException {
    for (Outcome outcome : heat) {
      prepare(outcome, heat);
    }
    for (int round = 1;
        round <= plan.rounds() && heat.stream().anyMatch(Outcome::inPlay);
        round++) {
      progress.accept("measuring, round " + round + " of " + plan.rounds());
      for (Duel duel : duels) {
        for (Outcome side : duel.sides()) {
          wake(side.contender, heat);
        }
        duel.playRound(side -> takeTurn(side, heat));
      }
    }
  }

  private void prepare(Outcome outcome, List<Outcome> heat) throws InterruptedException {
    Contender contender = outcome.contender;
    try {
      Optional<String> obstacle = obstacleTo(contender.pair());
      if (obstacle.isPresent()) {
        outcome.skip(obstacle.get());
        progress.accept("SKIPPED: " + contender.name() + ": " + obstacle.get());
      } else if (outcome.inPlay() && !contender.fresh() && !running.containsKey(contender.pair())) {
        progress.accept("warming up " + contender.name());
        start(contender).warmUp();
      }
    } catch (IOException e) {
      fail(contender, heat, e);
    }
  }

  private Optional<String> obstacleTo(Pair pair) throws IOException {
    if (pair.needsVirtualThreads() && jvms.release() < VirtualThreads.FIRST_JDK) {
      return Optional.of(NO_VIRTUAL_THREADS);
    }
    return pair.needsBridge() ? Bridge.obstacle() : Optional.empty();
  }

  private void wake(Contender contender, List<Outcome> heat) throws InterruptedException {
    RunningPair pair = running.get(contender.pair());
    try {
      if (pair != null) {
        pair.wake(contender);
      }
    } catch (IOException e) {
      fail(contender, heat, e);
    }
  }

  private Optional<Round> takeTurn(Outcome side, List<Outcome> heat) throws InterruptedException {
    Contender contender = side.contender;
    if (!side.inPlay()) {
      return Optional.empty();
    }
    try {
      RunningPair pair =
          contender.fresh() ? start(contender) : requireNonNull(running.get(contender.pair()));
      Round turn = pair.takeTurn(contender);
      if (contender.fresh()) {
        stop(contender.pair());
      }
      return Optional.of(turn);
    } catch (IOException e) {
      fail(contender, heat, e);
      return Optional.empty();
    }
  }

  private RunningPair start(Contender contender) throws IOException, InterruptedException {
    RunningPair pair = add(contender.pair());
    pair.start(jvms, logs, contender.fileName());
    return pair;
  }

  private void fail(Contender contender, List<Outcome> heat, IOException cause) {
    String reason = String.valueOf(cause.getMessage());
    progress.accept("FAILED: " + contender.name() + ": " + reason);
    heat.stream()
        .filter(o -> o.contender.pair().equals(contender.pair()))
        .forEach(o -> o.fail(reason));
    stop(contender.pair());
  }

  /** Once the JVM is exiting, this never returns: a pair added then would not be cleaned up. */
  private synchronized RunningPair add(Pair pair) throws IOException, InterruptedException {
    while (exiting) {
      wait();
    }
    RunningPair added = new RunningPair(pair, plan);
    running.put(pair, added);
    return added;
  }

  private synchronized void stopForExit() {
    exiting = true;
    stopAll();
  }

  private void stopAll() {
    running.keySet().forEach(this::stop);
  }

  private void stop(Pair pair) {
    RunningPair stopping = running.get(pair);
    try {
      if (stopping != null) {
        stopping.stop();
      }
    } catch (IOException e) {
      progress.accept("could not clean up: " + e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    running.remove(pair);
  }
}
