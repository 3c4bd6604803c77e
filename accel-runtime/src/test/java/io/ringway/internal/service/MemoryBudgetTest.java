package io.ringway.internal.service;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.writer.Stats;
import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(30)
class MemoryBudgetTest {
  private final Stats stats = Stats.inMemory(1);

  @ParameterizedTest
  @CsvSource({
    "1536, 64, 384",
    "1536, 384, 384",
    "1536, 1152, 128",
    "1536, 1536, 24",
    "1536, 4096, 24"
  })
  void theDefaultLimitLeavesRoomForTheHeap(long totalMib, long heapMib, long limitMib) {
    assertThat(DefaultLimit.of(totalMib << 20, heapMib << 20)).isEqualTo(limitMib << 20);
  }

  @Test
  void askingForRoomReservesNothingAndCountsNoFailure() {
    MemoryBudget budget = new MemoryBudget(100, stats);
    assertThat(budget.hasRoomFor(100)).isTrue();
    assertThat(budget.tryReserve(60)).isTrue();
    assertThat(budget.hasRoomFor(40)).isTrue();
    assertThat(budget.hasRoomFor(41)).isFalse();
    budget.release(60);
    assertThat(budget.hasRoomFor(100)).isTrue();
    assertThat(stats.total(Counter.POOL_FAILED_REQUESTS)).isZero();
  }

  @Test
  void theWholeDefaultLimitCanBeReservedAtOnceAndNoMore() throws IOException {
    MemoryBudget budget = new MemoryBudget(0, stats);
    assertThat(budget.tryReserve(new DefaultLimit().call())).isTrue();
    assertThat(budget.tryReserve(1)).isFalse();
  }

  @Test
  void theFirstLimitIsGrantedWhileAnotherThreadFindsTheRest() {
    CompletableFuture<Thread> searcher = new CompletableFuture<>();
    CompletableFuture<Long> found = new CompletableFuture<>();
    MemoryBudget budget =
        startingWith100(
            () -> {
              searcher.complete(Thread.currentThread());
              return found.get();
            });
    try {
      assertThat(budget.tryReserve(100)).isTrue();
      assertThat(budget.hasRoomFor(1)).isTrue();
      assertThat(searcher.join()).isNotSameAs(Thread.currentThread());
    } finally {
      found.complete(500L);
    }
    assertThat(budget.tryReserve(400)).isTrue();
    assertThat(budget.hasRoomFor(1)).isFalse();
  }

  @Test
  void settlingFindsTheLimitOfAnUnusedBudget() {
    MemoryBudget budget = startingWith100(() -> 500L);
    budget.settle();
    assertThat(budget.hasRoomFor(500)).isTrue();
    assertThat(budget.hasRoomFor(501)).isFalse();
  }

  @Test
  void anInterruptedThreadGetsItsAnswerAndStaysInterrupted() {
    MemoryBudget budget = startingWith100(() -> 500L);
    Thread.currentThread().interrupt();
    boolean reserved = budget.tryReserve(500);
    assertThat(Thread.interrupted()).isTrue();
    assertThat(reserved).isTrue();
  }

  @Test
  void aFailedSearchKeepsTheFirstLimitAndIsRepeated() throws InterruptedException {
    AtomicBoolean starved = new AtomicBoolean(true);
    MemoryBudget budget =
        startingWith100(
            () -> {
              if (starved.get()) {
                throw new IOException("Too many open files");
              }
              return 500L;
            });
    assertThat(budget.tryReserve(101)).isFalse();
    starved.set(false);
    while (!budget.hasRoomFor(500)) {
      Thread.sleep(10);
    }
    assertThat(budget.tryReserve(500)).isTrue();
  }

  private MemoryBudget startingWith100(Callable<Long> finder) {
    MemoryBudget budget = new MemoryBudget(100, finder, stats);
    budget.prepare();
    return budget;
  }
}
