package io.ringway.internal.device.xdp.tx;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.internal.device.xdp.bpf.Umem;
import io.ringway.internal.wire.Envelope;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Queue;
import org.junit.jupiter.api.Test;

/** When sends share a system call. The clock is the test's, and a frame costs the kernel 4 µs. */
class FloodTest {
  private static final int FLOOD = 5_000;

  private final FakeXdpSocket socket = new FakeXdpSocket(Umem.SEND_DEPTH, this::sendAllPosted);
  private final Queue<Runnable> retries = new ArrayDeque<>();
  private final FrameSender sender =
      new FrameSender(socket, socket.errors, retries::add, () -> this.now);
  private long now;
  private int calls;

  @Test
  void aBurstOfAFewMillisecondsIsNeverHeld() {
    send(2_000, 100);

    assertThat(calls).isEqualTo(2_000);
  }

  @Test
  void steadyPairsOfDatagramsAreNeverHeld() {
    for (int pair = 0; pair < FLOOD; pair++) {
      send(1, 10_000);
      send(1, 100);
    }

    assertThat(calls).isEqualTo(2 * FLOOD);
  }

  @Test
  void aFloodSharesCallsAndItsTailGoesWithNoFurtherSend() {
    floodUntilOneIsHeld();
    calls = 0;
    send(800, 100);
    assertThat(calls).isEqualTo(100);

    retries.remove().run();

    assertThat(socket.taken()).isEqualTo(socket.posted());
  }

  @Test
  void theTailOfAFloodGoesEvenIfItsRetryWasLost() {
    floodUntilOneIsHeld();
    retries.clear();

    sender.retryIfDue();

    assertThat(socket.taken()).isEqualTo(socket.posted());
    floodUntilOneIsHeld();
    assertThat(retries).as("retries are scheduled again").hasSize(1);
  }

  @Test
  void aPauseEndsTheFlood() {
    floodUntilOneIsHeld();
    calls = 0;

    send(1, 1_000_000);
    send(9, 100);

    assertThat(calls).isEqualTo(10);
    assertThat(socket.taken()).isEqualTo(socket.posted());
  }

  @Test
  void aClientThatAwaitsAnAnswerToEachRequestIsSeldomHeldUp() {
    int stalls = 0;
    while (now < 10_000_000_000L) {
      send(1, 10_000);
      send(15, 100);
      if (socket.taken() != socket.posted()) {
        stalls++;
        now += 1_000_000;
        retries.remove().run();
      }
    }

    assertThat(stalls).isBetween(1, 5);
  }

  @Test
  void aFloodThatLastsClearsTheDoubt() {
    send(2_800, 100);
    assertThat(calls).as("held for a moment").isLessThan(2_800);
    assertThat(callsForABurstOf(FLOOD)).isEqualTo(FLOOD);

    assertThat(callsForABurstOf(20_000)).isLessThan(20_000);

    assertThat(callsForABurstOf(FLOOD)).isLessThan(FLOOD);
  }

  @Test
  void nothingIsHeldOnceTheProcessIsExiting() {
    floodUntilOneIsHeld();

    sender.flushAtExit();
    assertThat(socket.taken()).isEqualTo(socket.posted());
    send(1, 100);
    assertThat(socket.taken()).isEqualTo(socket.posted());
  }

  private int callsForABurstOf(int count) {
    now += 1_000_000;
    calls = 0;
    send(count, 100);
    return calls;
  }

  private void floodUntilOneIsHeld() {
    send(FLOOD, 100);
    if (socket.taken() == socket.posted()) {
      send(1, 100);
    }
    assertThat(socket.taken()).isLessThan(socket.posted());
  }

  private void send(int count, long gapNanos) {
    for (int i = 0; i < count; i++) {
      now += gapNanos;
      assertThat(sender.send(new Envelope(1, 2, 3, 4, 5, 0, 64), 6, ByteBuffer.allocate(1)))
          .isTrue();
    }
  }

  private int sendAllPosted() {
    calls++;
    while (socket.taken() != socket.posted()) {
      socket.complete(socket.taken());
      now += 4_000;
    }
    return 0;
  }
}
