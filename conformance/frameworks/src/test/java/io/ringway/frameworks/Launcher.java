package io.ringway.frameworks;

import io.ringway.conformance.harness.Jars;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import java.time.Duration;
import java.util.List;

/** Starts JVMs as users do: through bin/ringway, with no setting given. */
public final class Launcher {
  private Launcher() {}

  public static Jvm on(Jdk jdk) {
    return Jvm.on(jdk)
        .prefix(List.of(Jars.built("bin/ringway").toString()))
        // These programs end before the optimising compiler would repay its work.
        .option("-XX:TieredStopAtLevel=1")
        .lifetime(Duration.ofMinutes(5));
  }
}
