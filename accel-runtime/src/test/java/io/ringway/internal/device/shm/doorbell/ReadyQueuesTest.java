package io.ringway.internal.device.shm.doorbell;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A change to any of these figures needs a new protocol version. */
class ReadyQueuesTest {
  @Test
  void theCountOfDoorbellsHeardHasItsPlace() {
    ByteBuffer shared = ByteBuffer.allocateDirect(256).order(ByteOrder.nativeOrder());
    new ReadyQueues(shared, 0).countDoorbellHeard();

    assertThat(shared.getInt(16)).isEqualTo(1);
  }

  @Test
  void aPeerMeetsInTheArenaOnlyIfItSaysSo() {
    ReadyQueues queues = oneQueue();
    assertThat(queues.doesOwnerMeetInArena()).isFalse();

    queues.showThatOwnerMeetsInArena();

    assertThat(queues.doesOwnerMeetInArena()).isTrue();
    assertThat(queues.memory().getInt(24)).isOne();
  }

  @Test
  void aReadyQueueKeepsItsOffsets() {
    ByteBuffer memory = ByteBuffer.allocateDirect(64 * 1024).order(ByteOrder.nativeOrder());
    ReadyQueues readyQueues = new ReadyQueues(memory, 4096);
    int doorbellId = 3 * 1024 + 2;
    int queue = 4096 + 2 * 16_768;

    assertThat(readyQueues.prepareToSleep(doorbellId)).isTrue();
    assertThat(memory.getInt(queue)).isEqualTo(doorbellId);
    assertThat(readyQueues.mark(doorbellId, 65 * 64 + 3)).isTrue();
    assertThat(memory.getInt(queue)).isZero();
    assertThat(memory.getLong(queue + 256)).isOne();
    assertThat(memory.getLong(queue + 384)).isEqualTo(1L << 16 | (65 * 64 + 3));
    assertThat(readyQueues.collect(doorbellId, slot -> {})).isTrue();
    assertThat(memory.getLong(queue + 128)).isOne();
    readyQueues.plantCanary();
    assertThat(readyQueues.isIntact()).isTrue();
    memory.putLong(4096 + 8, 0);
    assertThat(readyQueues.isIntact()).isFalse();
    assertThat(List.of(ReadyQueues.BYTES, ReadyQueues.SLOTS, ReadyQueues.SERVICE_DOORBELL))
        .containsExactly(1024 * 16_768, 65_536, 1024);
  }

  @Test
  void aSlotIsListedInEveryQueueInUseWhateverThatCountSays() {
    ByteBuffer shared = ByteBuffer.allocateDirect(ReadyQueues.BYTES).order(ByteOrder.nativeOrder());
    ReadyQueues all = new ReadyQueues(shared, 0);
    all.setQueuesInUse(3);
    all.listForEverySelector(5);

    assertThat(shared.getInt(20)).isEqualTo(3);
    assertThat(List.of(0, 1, 2, 3))
        .filteredOn(index -> !all.prepareToSleep(index))
        .containsExactly(1, 2);

    all.setQueuesInUse(Integer.MAX_VALUE);
    all.listForEverySelector(5);

    assertThat(all.prepareToSleep(ReadyQueues.DOORBELLS - 1)).isFalse();
    assertThat(all.prepareToSleep(0)).isTrue();
  }

  @Test
  void slotsComeOutInOrderLapAfterLap() {
    ReadyQueues queues = oneQueue();
    List<Integer> listed = new ArrayList<>();
    List<Integer> collected = new ArrayList<>();
    for (int slot = 0; slot < 5 * ReadyQueues.CELLS; slot++) {
      queues.list(0, slot);
      listed.add(slot);
      if (slot % ReadyQueues.CELLS == ReadyQueues.CELLS - 1) {
        assertThat(queues.collect(0, collected::add)).isTrue();
      }
    }

    assertThat(collected).isEqualTo(listed);
  }

  @Test
  void aFullQueueSaysSoOnceAndKeepsItsOwnerAwake() {
    ReadyQueues queues = oneQueue();
    for (int i = 0; i <= ReadyQueues.CELLS; i++) {
      queues.list(0, 7);
    }

    assertThat(queues.memory().getInt(4)).isOne();
    assertThat(queues.prepareToSleep(0)).isFalse();
    assertThat(queues.collect(0, slot -> {})).isFalse();
    assertThat(queues.collect(0, slot -> {})).isTrue();
    assertThat(queues.prepareToSleep(0)).isTrue();
  }

  @Test
  void aRingerThatStalledForLapsStillFindsTheEnd() {
    ReadyQueues queues = oneQueue();
    for (int i = 0; i < 3 * ReadyQueues.CELLS + 5; i++) {
      queues.list(0, 1);
      queues.collect(0, slot -> {});
    }
    queues.memory().putLong(ReadyQueues.TAIL, 2).putLong(ReadyQueues.KNOWN_HEAD, 0);
    List<Integer> collected = new ArrayList<>();

    queues.list(0, 9);

    assertThat(queues.collect(0, collected::add)).isTrue();
    assertThat(collected).containsExactly(9);
  }

  private static ReadyQueues oneQueue() {
    ByteBuffer memory = ByteBuffer.allocateDirect(ReadyQueues.QUEUE_BYTES);
    return new ReadyQueues(memory.order(ByteOrder.nativeOrder()), 0);
  }
}
