package io.ringway.internal.device.shm.stream;

import io.ringway.internal.Fuzzing;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LaneFuzzTest {
  @Test
  @Tag("slow")
  void garbageInAPageAtWorstBreaksTheLink(@TempDir Path dir) throws Exception {
    Fuzzing.run(LaneFuzzTarget.class, InlineReader.class, 160, dir);
  }
}
