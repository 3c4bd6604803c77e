package io.ringway.conformance.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Command;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Reason;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class AddressSpaceIT {
  /** Room for an arena, but not for an eighth of the limit beside it. */
  private static final long SPARE_BYTES = 330 << 20;

  @Test
  void aPeerThatWouldTakeTheLastAddressSpaceStaysOnTheKernel() throws Exception {
    try (Actor limited = new Actor();
        Actor first = new Actor();
        Actor second = new Actor()) {
      Wire before = Wire.onRings("before", limited, first);
      long pid = limited.child.pid();
      long pages =
          Long.parseLong(Files.readString(Path.of("/proc/" + pid + "/statm")).split(" ", 2)[0]);
      Command.run("prlimit", "--pid=" + pid, "--as=" + (pages * 4096 + SPARE_BYTES));

      Wire after = Wire.open("after", limited, second);
      after.talkUntil(
          "it has given up",
          () -> limited.row(after.clientPort()).reason().equals(Reason.HANDSHAKE_FAILED.key()));

      assertThat(limited.row(after.clientPort()).get(Counter.RX_ACCELERATED_BYTES)).isZero();
      before.assertUnharmed();
    }
  }
}
