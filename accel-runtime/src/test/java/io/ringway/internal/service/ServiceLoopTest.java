package io.ringway.internal.service;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.internal.config.Settings;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class ServiceLoopTest {
  private final ServiceLoop loop = new ServiceLoop(new Log(Settings.of(Map.of())));

  @Test
  void outlivesAFailureThatItCannotReport() throws Exception {
    PrintStream usual = System.err;
    System.setErr(
        new PrintStream(
            new OutputStream() {
              @Override
              public void write(int value) {
                throw new IllegalStateException("the appender is stopped");
              }
            }));
    try {
      CompletableFuture<String> next = new CompletableFuture<>();
      loop.execute(
          () -> {
            throw new IllegalStateException("a scripted fault");
          });
      loop.execute(() -> next.complete(Thread.currentThread().getName()));
      loop.start();
      assertThat(next.get()).isEqualTo("ringway-service");
    } finally {
      System.setErr(usual);
    }
  }

  @Test
  void theTickAfterAFailureAloneIsToldOfIt() throws Exception {
    BlockingQueue<Boolean> ticks = new LinkedBlockingQueue<>();
    loop.everySecond(() -> ticks.add(loop.mayHaveLostWork()));
    loop.execute(
        () -> {
          throw new OutOfMemoryError("scripted");
        });
    loop.start();
    assertThat(ticks.take()).isTrue();
    assertThat(ticks.take()).isFalse();
  }
}
