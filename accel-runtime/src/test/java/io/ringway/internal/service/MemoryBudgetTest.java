package io.ringway.internal.service;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MemoryBudgetTest {
  @ParameterizedTest
  @CsvSource({
    "1536, 64, 384",
    "1536, 384, 384",
    "1536, 1152, 128",
    "1536, 1536, 24",
    "1536, 4096, 24"
  })
  void theDefaultLimitLeavesRoomForTheHeap(long totalMib, long heapMib, long limitMib) {
    assertThat(MemoryBudget.defaultLimit(totalMib << 20, heapMib << 20)).isEqualTo(limitMib << 20);
  }
}
