package io.ringway.internal.device.shm.arena;

import io.ringway.internal.Fuzzing;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OfferFuzzTest {
  @Test
  @Tag("slow")
  void garbageNeverLeadsOutsideTheArena(@TempDir Path dir) throws Exception {
    Fuzzing.run(OfferFuzzTarget.class, OfferTable.class, 128, dir);
  }
}
