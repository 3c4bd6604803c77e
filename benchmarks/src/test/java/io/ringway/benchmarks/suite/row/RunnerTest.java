package io.ringway.benchmarks.suite.row;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.benchmarks.suite.pair.Contender;
import io.ringway.benchmarks.suite.pair.Jvms;
import io.ringway.benchmarks.suite.pair.Pair;
import io.ringway.benchmarks.suite.pair.Plan;
import io.ringway.benchmarks.suite.pair.Round;
import io.ringway.benchmarks.suite.pair.Route;
import io.ringway.benchmarks.workload.Client;
import io.ringway.benchmarks.workload.Gate;
import io.ringway.benchmarks.workload.Result;
import io.ringway.benchmarks.workload.Shape;
import io.ringway.benchmarks.workload.Waiting;
import io.ringway.benchmarks.workload.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunnerTest {
  private static final Shape SHAPE = Contenders.tcp(Waiting.BLOCKING);

  @TempDir Path logs;

  /** Dies, or hangs if asked to spin, in its first load. */
  public static final class Faulty implements Workload {
    @Override
    public String serve(Shape shape, Path scratch, Gate gate) {
      return "nowhere";
    }

    @Override
    public Client connect(Shape shape, Path scratch, String address) {
      return load -> {
        if (shape.waiting() == Waiting.SPIN) {
          Thread.sleep(Long.MAX_VALUE);
        }
        throw new IOException("out of order");
      };
    }
  }

  /** Reports its process id as its count of messages, and refuses a second load. */
  public static final class OneLoad implements Workload {
    private boolean used;

    @Override
    public String serve(Shape shape, Path scratch, Gate gate) {
      return "nowhere";
    }

    @Override
    public Client connect(Shape shape, Path scratch, String address) {
      return load -> {
        if (used) {
          throw new IOException("not fresh");
        }
        used = true;
        return Result.oneWay(ProcessHandle.current().pid(), 0, 0, load.nanos());
      };
    }
  }

  @Test
  void freshContenderGetsNewJvmsEachRoundAndNoWarmUp() throws InterruptedException {
    Contender fresh =
        new Contender("fresh", Pair.jdk(OneLoad.class, SHAPE).unwitnessed()).inFirst(3);

    Outcome outcome = run(fresh, fresh, Duration.ofMinutes(1)).get(fresh);

    assertThat(outcome.fault()).isEmpty();
    assertThat(outcome.rounds)
        .extracting(round -> round.result().sent())
        .hasSize(2)
        .doesNotHaveDuplicates();
    assertThat(outcome.rounds)
        .extracting(round -> round.result().nanos())
        .containsOnly(3_000_000_000L);
    assertThat(ProcessHandle.current().children()).isEmpty();
  }

  @Test
  void virtualThreadsRunOnlyOnAJdkThatHasThem() throws InterruptedException {
    Contender virtual = Contenders.virtualThreads(4).jdk();
    boolean available = Runtime.version().feature() >= 21;

    Outcome outcome = run(virtual, virtual, Duration.ofMinutes(1)).get(virtual);

    assertThat(outcome.fault()).isEmpty();
    assertThat(outcome.skipReason().isEmpty()).isEqualTo(available);
    assertThat(outcome.rounds).hasSize(available ? 2 : 0);
  }

  @Test
  void deadContenderLosesNoOtherAndLeavesNoProcess() throws InterruptedException {
    Contender dead = new Contender("dead", Pair.jdk(Faulty.class, SHAPE));
    Contender sound = Contenders.roundTrip(Waiting.BLOCKING).jdk();

    Map<Contender, Outcome> outcomes = run(dead, sound, Duration.ofMinutes(1));

    assertThat(outcomes.get(dead).fault().orElseThrow())
        .contains("FAILED: the client exited", "out of order");
    assertThat(outcomes.get(sound).fault()).isEmpty();
    assertThat(outcomes.get(sound).rounds)
        .extracting(Round::route)
        .containsExactly(Route.KERNEL, Route.KERNEL);
    assertThat(ProcessHandle.current().children()).isEmpty();
  }

  @Test
  void hungContenderIsReportedAndEnded() throws InterruptedException {
    Contender hung = new Contender("hung", Pair.jdk(Faulty.class, Contenders.tcp(Waiting.SPIN)));

    assertThat(run(hung, hung, Duration.ofSeconds(1)).get(hung).fault().orElseThrow())
        .contains("hung: no reply");
    assertThat(ProcessHandle.current().children()).isEmpty();
  }

  private Map<Contender, Outcome> run(Contender first, Contender second, Duration patience)
      throws InterruptedException {
    Jvms jvms = new Jvms(Path.of(System.getProperty("java.home")), logs, logs, List.of());
    Plan plan = new Plan(2, Duration.ofMillis(50), Duration.ofMillis(1), patience);
    return new Runner(jvms, plan, logs, line -> {})
        .run(List.of(new Row("id", "workload", first, second, Metric.P50, Target.NONE)));
  }
}
