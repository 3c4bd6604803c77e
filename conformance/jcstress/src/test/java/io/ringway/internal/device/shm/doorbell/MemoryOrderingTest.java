package io.ringway.internal.device.shm.doorbell;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class MemoryOrderingTest {
  @Test
  void jcstressSeesNoForbiddenOutcome(@TempDir Path dir) throws Exception {
    Path log = dir.resolve("jcstress.log");
    Process jcstress =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                "org.openjdk.jcstress.Main",
                "-v",
                "-f=1",
                "-iters=2",
                "-time=250",
                "-strideCount=8",
                "-pth=false",
                "-sc=false",
                "-af=NONE",
                "-jvmArgs=-XX:MaxDirectMemorySize=512m")
            .directory(dir.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      assertThat(jcstress.waitFor(10, TimeUnit.MINUTES)).isTrue();
      String output = Files.readString(log);
      assertThat(output)
          .contains("Failed tests: No matches", "Error tests: No matches")
          .contains("All remaining tests: 14 matching");
      assertThat(jcstress.exitValue()).as(output).isZero();
    } finally {
      jcstress.descendants().forEach(ProcessHandle::destroyForcibly);
      jcstress.destroyForcibly();
    }
  }
}
