package io.ringway.internal.device.shm.doorbell;

import io.ringway.internal.Fuzzing;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReadyQueueFuzzTest {
  @Test
  @Tag("slow")
  void garbageListsOnlyPossibleSlotsAndHoldsUpNoRinger(@TempDir Path dir) throws Exception {
    Fuzzing.run(ReadyQueueFuzzTarget.class, ReadyQueues.class, 132, dir);
  }
}
