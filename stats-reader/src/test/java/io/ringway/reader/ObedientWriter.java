package io.ringway.reader;

import io.ringway.internal.stats.OwnerRequest;
import io.ringway.internal.stats.writer.Stats;
import java.nio.file.Path;
import java.util.Optional;

/** A process that heeds requests to switch its acceleration, for two minutes at most. */
public final class ObedientWriter {
  private ObedientWriter() {}

  public static void main(String[] args) throws InterruptedException {
    Stats stats = Stats.open(Optional.of(Path.of(args[0])), 2, System.err::println);
    System.out.println("ready");
    for (int look = 0; look < 6000; look++) {
      int request = stats.takeAccelerationRequest();
      if (request != OwnerRequest.NONE) {
        stats.showAcceleration(request == OwnerRequest.ACCELERATION_ON);
      }
      Thread.sleep(20);
    }
  }
}
