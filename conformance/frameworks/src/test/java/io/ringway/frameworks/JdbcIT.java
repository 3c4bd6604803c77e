package io.ringway.frameworks;

import io.ringway.conformance.harness.Jdk;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class JdbcIT {
  @Test
  void queriesRunOverRings() throws Exception {
    EchoPair.onLoopback(Jdk.first()).assertEchoesOver("shm", JdbcEcho.class);
  }
}
