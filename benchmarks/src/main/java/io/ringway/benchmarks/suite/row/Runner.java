package io.ringway.benchmarks.suite.row;

import io.ringway.benchmarks.suite.pair.Contender;
import io.ringway.benchmarks.suite.pair.Jvms;
import io.ringway.benchmarks.suite.pair.Pair;
import io.ringway.benchmarks.suite.pair.Plan;
import io.ringway.benchmarks.suite.pair.RunningPair;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * Measures rows. Contenders that are compared take turns, a round each; one failing stops no other.
 */
public final class Runner {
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
        runHeat(outcomes.values().stream().filter(o -> heat.contains(o.contender.pair())).toList());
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

  private void runHeat(List<Outcome> heat) throws InterruptedException {
    for (Outcome outcome : heat) {
      Contender contender = outcome.contender;
      if (!outcome.failed() && !running.containsKey(contender.pair())) {
        progress.accept("warming up " + contender.name());
        try {
          add(contender.pair()).start(jvms, logs, contender.fileName());
        } catch (IOException e) {
          fail(contender, heat, e);
        }
      }
    }
    progress.accept("measuring");
    for (int round = 0; round < plan.rounds(); round++) {
      for (Outcome outcome : heat) {
        RunningPair pair = running.get(outcome.contender.pair());
        try {
          if (pair != null) {
            outcome.rounds.add(pair.measure(outcome.contender));
          }
        } catch (IOException e) {
          fail(outcome.contender, heat, e);
        }
      }
    }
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
