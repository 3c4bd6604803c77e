package io.ringway.internal.wire;

import io.ringway.internal.Fuzzing;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class FrameFuzzTest {
  @Test
  void garbageNeverLeadsOutsideTheFrame(@TempDir Path dir) throws Exception {
    Fuzzing.run(FrameFuzzTarget.class, FrameParser.class, 128, dir);
  }
}
