package io.ringway.internal.udp;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ChoreQueueTest {
  private final ChoreQueue queue = new ChoreQueue();
  private final List<String> done = new ArrayList<>();

  @Test
  void aChoreIsDoneAtOnceIfTheLockIsFree() {
    queue.submit(() -> done.add("first"));
    assertThat(done).containsExactly("first");
  }

  @Test
  void aHolderMayEnterAgainAndDoesTheChoresAsItLastLeaves() {
    queue.lock();
    queue.lock();
    queue.submit(() -> done.add("first"));
    queue.submit(() -> done.add("second"));
    queue.unlock();
    assertThat(done).isEmpty();
    queue.unlock();
    assertThat(done).containsExactly("first", "second");
  }
}
