package io.ringway.benchmarks.suite.row;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.benchmarks.suite.pair.Round;
import io.ringway.benchmarks.suite.pair.Route;
import io.ringway.benchmarks.suite.pair.Usage;
import io.ringway.benchmarks.workload.Result;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class DuelTest {
  private static final Contenders.Match MATCH = Contenders.connections(1000, 1000);
  private static final Usage USAGE = new Usage(0, 0, 0, 0, 8_000_000);

  private final Outcome ours = new Outcome(MATCH.ringway());
  private final Outcome peer = new Outcome(MATCH.jdk());

  @Test
  void equalsComeOutEqualOnAHostThatSlowsDownBetweenTwoTurns() throws InterruptedException {
    Iterator<Integer> host = List.of(90, 90, 90, 30, 30, 30, 30, 30).iterator();

    new Duel(ours, peer).playRound(side -> turn(host.next(), Route.RINGS));

    assertThat(ours.median(Metric.RATE)).isEqualTo(60);
    assertThat(peer.median(Metric.RATE)).isEqualTo(45);
    assertThat(ours.pairedRatio(Metric.RATE, peer, Metric.RATE)).isEqualTo(1);
  }

  @Test
  void neitherAlwaysGoesFirstEvenWithOneTurnARound() throws InterruptedException {
    Outcome fresh = new Outcome(MATCH.ringway().inFirst(1));
    Duel duel = new Duel(fresh, new Outcome(MATCH.jdk().inFirst(1)));
    StringBuilder order = new StringBuilder();

    for (int round = 0; round < 4; round++) {
      duel.playRound(
          side -> turn(order.append(side.equals(fresh) ? 'r' : 'k').length(), Route.RINGS));
    }

    assertThat(order).hasToString("krrkkrrk");
  }

  @Test
  void turnsAgainstAnotherRivalStayOutOfTheRatio() throws InterruptedException {
    new Duel(ours, new Outcome(Contenders.FLOOR)).playRound(side -> turn(1000, Route.RINGS));
    new Duel(ours, peer).playRound(side -> turn(side.equals(ours) ? 20 : 10, Route.RINGS));

    assertThat(ours.pairedRatio(Metric.RATE, peer, Metric.RATE)).isEqualTo(2);
  }

  @Test
  void oneTurnOnTheKernelSpoilsItsRound() throws InterruptedException {
    Iterator<Route> routes =
        List.of(Route.RINGS, Route.KERNEL, Route.RINGS, Route.RINGS).iterator();

    new Duel(ours, ours).playRound(side -> turn(1, routes.next()));

    assertThat(ours.fault()).contains("NOT ON RINGS: in 1 of 1 rounds");
  }

  @Test
  void sharedMemoryIsDividedAmongConnectionsAndNotSummedOverTurns() throws InterruptedException {
    new Duel(ours, peer).playRound(side -> turn(1, Route.RINGS));

    assertThat(ours.median(Metric.SHARED_MEMORY_EACH)).isEqualTo(8000);
  }

  private static Optional<Round> turn(int perSecond, Route route) {
    return Optional.of(
        new Round(Result.oneWay(perSecond, perSecond, 0, 1_000_000_000), USAGE, USAGE, route));
  }
}
