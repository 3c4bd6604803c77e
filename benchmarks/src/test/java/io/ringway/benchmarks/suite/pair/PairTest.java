package io.ringway.benchmarks.suite.pair;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.benchmarks.workload.Protocol;
import io.ringway.benchmarks.workload.Result;
import io.ringway.benchmarks.workload.Shape;
import io.ringway.benchmarks.workload.Waiting;
import io.ringway.benchmarks.workload.socket.ShortConnections;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PairTest {
  private static final int SIZE = 64;

  @ParameterizedTest
  @CsvSource({
    "10,10,6,KERNEL_THEN_RINGS",
    "10,10,9,KERNEL",
    "10,10,10,KERNEL",
    "30,30,6,KERNEL_THEN_RINGS",
    "30,30,9,MIXED",
    "100,100,0,KERNEL_THEN_RINGS",
    "100,100,7,KERNEL_THEN_RINGS",
    "100,100,9,MIXED",
    "0,1000,490,KERNEL_THEN_RINGS",
    "0,1000,510,MIXED",
    "0,1000,1000,KERNEL"
  })
  void newConnectionMustLeaveTheKernelInGoodTime(
      int closedAfter, int requests, long onKernel, Route route) {
    Shape shape = Shape.of(Protocol.TCP, Waiting.SELECTOR, SIZE).closedAfter(closedAfter);
    Pair pair =
        Pair.jdk(ShortConnections.class, shape).with(Pair.Agent.BOTH, Route.KERNEL_THEN_RINGS);
    Result result = Result.oneWay(1, 1, 2L * SIZE * requests, 1);
    Usage eachEnd = new Usage(SIZE * onKernel, onKernel, 0, 0, 0);

    assertThat(pair.routeOf(pair.witness().kernelShare(result, eachEnd, eachEnd, 0, 0)))
        .isEqualTo(route);
  }

  @ParameterizedTest
  @CsvSource({"3,KERNEL_THEN_RINGS", "9,MIXED", "100,KERNEL"})
  void aWriteToAFileIsNotTakenForRequests(long onKernel, Route route) {
    Shape shape = Shape.of(Protocol.TCP, Waiting.SELECTOR, SIZE).closedAfter(100);
    Pair pair =
        Pair.jdk(ShortConnections.class, shape).with(Pair.Agent.BOTH, Route.KERNEL_THEN_RINGS);
    Result result = Result.oneWay(1, 1, 2L * SIZE * 100, 1);
    Usage eachEnd =
        pair.withoutFileWrites(new Usage(SIZE * onKernel + 200_000, onKernel + 1, 0, 0, 0));

    assertThat(pair.routeOf(pair.witness().kernelShare(result, eachEnd, eachEnd, 0, 0)))
        .isEqualTo(route);
  }
}
