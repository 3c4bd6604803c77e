package io.ringway.internal.device.shm.doorbell;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A change to any of these figures needs a new protocol version. */
class ReadyQueuesTest {
  @Test
  void theCountOfDoorbellsHeardHasItsPlace() {
    ByteBuffer shared = ByteBuffer.allocateDirect(256).order(ByteOrder.nativeOrder());
    new ReadyQueues(shared, 0).countDoorbellHeard();

    assertThat(shared.getInt(240)).isEqualTo(1);
  }

  @Test
  void aReadyQueueKeepsItsOffsets() {
    ByteBuffer memory = ByteBuffer.allocateDirect(32 * 1024).order(ByteOrder.nativeOrder());
    ReadyQueues readyQueues = new ReadyQueues(memory, 4096);
    int doorbellId = 3 * 1024 + 2;
    int queue = 4096 + 2 * 8448;

    assertThat(readyQueues.prepareToSleep(doorbellId, ReadyQueues.SLOTS)).isTrue();
    assertThat(memory.getInt(queue)).isEqualTo(doorbellId);
    assertThat(readyQueues.mark(doorbellId, 65 * 64 + 3)).isTrue();
    assertThat(memory.getInt(queue)).isZero();
    assertThat(memory.getLong(queue + 8 + 8)).isEqualTo(1L << 1);
    assertThat(memory.getLong(queue + 256 + 65 * 8)).isEqualTo(1L << 3);
    readyQueues.plantCanary();
    assertThat(readyQueues.isIntact()).isTrue();
    memory.putLong(4096 + 248, 0);
    assertThat(readyQueues.isIntact()).isFalse();
    assertThat(List.of(ReadyQueues.BYTES, ReadyQueues.SLOTS, ReadyQueues.SERVICE_DOORBELL))
        .containsExactly(1024 * 8448, 65_536, 1024);
  }

  @Test
  void aSlotIsListedInEveryQueueInUseWhateverThatCountSays() {
    ByteBuffer shared = ByteBuffer.allocateDirect(ReadyQueues.BYTES).order(ByteOrder.nativeOrder());
    ReadyQueues all = new ReadyQueues(shared, 0);
    all.setQueuesInUse(3);
    all.listForEverySelector(5);

    assertThat(shared.getInt(244)).isEqualTo(3);
    assertThat(List.of(0, 1, 2, 3))
        .filteredOn(index -> !all.prepareToSleep(index, 64))
        .containsExactly(1, 2);

    all.setQueuesInUse(Integer.MAX_VALUE);
    all.listForEverySelector(5);

    assertThat(all.prepareToSleep(ReadyQueues.DOORBELLS - 1, 64)).isFalse();
    assertThat(all.prepareToSleep(0, 64)).isTrue();
  }
}
