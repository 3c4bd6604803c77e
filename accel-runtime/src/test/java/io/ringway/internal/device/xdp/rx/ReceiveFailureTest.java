package io.ringway.internal.device.xdp.rx;

import static io.ringway.internal.device.xdp.rx.FakeReceiveSocket.DEPTH;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringway.internal.config.Settings;
import io.ringway.internal.os.Linux;
import io.ringway.internal.service.Log;
import io.ringway.internal.service.ServiceLoop;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.writer.Stats;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Receiving goes on after an error in the middle of it. */
class ReceiveFailureTest {
  private final Stats stats = Stats.inMemory(1);

  @Test
  void aFrameWhoseReportFailsIsNotTakenAgain() {
    FakeReceiveSocket socket =
        new FakeReceiveSocket() {
          @Override
          public void warn(String message) {
            throw new OutOfMemoryError("in the log");
          }
        };
    RxQueue queue = socket.queue(stats);
    socket.receive(1);

    assertThatThrownBy(queue::poll).hasMessage("in the log");

    assertThat(queue.poll()).isZero();
    assertThat(stats.total(Counter.RING_ERROR_COMPLETIONS)).isOne();
    assertThat(socket.buffersPosted()).isEqualTo(DEPTH + 1);
  }

  @Test
  void theServiceThreadReturnsToTheQueuesAfterAFullHeap(@TempDir Path folder) throws Exception {
    int silent = Linux.load().createEventFd();
    CountDownLatch watched = new CountDownLatch(1);
    FakeReceiveSocket socket =
        new FakeReceiveSocket() {
          @Override
          public void wakeReceiver() {
            if (wakeUps++ == 0) {
              throw new OutOfMemoryError("in the first look");
            }
          }

          @Override
          public int fd() {
            watched.countDown();
            return silent;
          }
        };
    socket.askForWakeUp();
    Path log = folder.resolve("log");
    ServiceLoop loop =
        new ServiceLoop(new Log(Settings.of(Map.of("ringway.log.file", log.toString()))));
    loop.start();

    Pump.start(List.of(socket.queue(stats)), loop);

    assertThat(watched.await(30, SECONDS)).isTrue();
    assertThat(socket.wakeUps).isGreaterThan(1);
  }
}
