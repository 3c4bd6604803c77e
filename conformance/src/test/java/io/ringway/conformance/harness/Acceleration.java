package io.ringway.conformance.harness;

import io.ringway.internal.stats.OwnerRequest;
import io.ringway.internal.stats.parser.StatsFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** Switches a child off and on as ringway-stats does, without the cost of starting that. */
public final class Acceleration {
  private Acceleration() {}

  /** Returns once the child has answered. */
  public static void set(Child child, boolean on) throws Exception {
    ask(child, on);
    ProcessStats stats = ProcessStats.of(child);
    Await.until("acceleration is " + (on ? "on" : "off"), () -> stats.read().isSwitchedOff() != on);
  }

  /** Leaves the request, which a stopped child finds when it continues. */
  public static void ask(Child child, boolean on) throws IOException {
    ask(segmentOf(child), on);
  }

  public static void ask(Path segment, boolean on) throws IOException {
    int code = on ? OwnerRequest.ACCELERATION_ON : OwnerRequest.ACCELERATION_OFF;
    Path draft = Files.writeString(segment.resolveSibling("request"), Integer.toString(code));
    Files.move(draft, OwnerRequest.forAcceleration(segment).path(), StandardCopyOption.ATOMIC_MOVE);
  }

  public static Path requestOf(Child child) throws IOException {
    return OwnerRequest.forAcceleration(segmentOf(child)).path();
  }

  private static Path segmentOf(Child child) throws IOException {
    return new StatsFolder(child.statsFolder()).files().get(0);
  }
}
