package io.ringway.internal.ring;

import io.ringway.internal.Fuzzing;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CqeFuzzTest {
  @Test
  @Tag("slow")
  void garbageNeverLeadsOutsideTheBuffers(@TempDir Path dir) throws Exception {
    Fuzzing.run(CqeFuzzTarget.class, CqManager.class, 256, dir);
  }
}
