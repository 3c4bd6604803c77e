package io.ringway.internal.device.ucx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.ringway.internal.config.Settings;
import io.ringway.internal.os.Linux;
import io.ringway.internal.os.Ucx;
import io.ringway.internal.os.UcxWorker;
import io.ringway.internal.service.Log;
import io.ringway.internal.service.MemoryBudget;
import io.ringway.internal.service.ServiceLoop;
import io.ringway.internal.service.Services;
import io.ringway.internal.stats.writer.Stats;
import java.io.IOException;
import java.security.SecureRandom;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** One real worker plays both ends, with a budget for one peer. This thread gives the ticks. */
@Timeout(30)
class SilentPeerTest {
  private static final long PEER_ID = 7;
  private static final int TIMEOUT_SECONDS = 2;

  private final Stats stats = Stats.inMemory(1);
  private final MemoryBudget budget = new MemoryBudget(PeerBuffers.MEMORY_BYTES, stats);
  private UcxWorker worker;
  private Fabric fabric;
  private Peer peer;

  @BeforeEach
  void meetAPeerThatSaysNothing() throws IOException {
    assumeTrue(
        Boolean.parseBoolean(System.getenv("CI")) || catchThrowable(Ucx::load) == null,
        "this test needs UCX (libucx0)");
    Settings settings = Settings.of(Map.of("ringway.fabric.timeout", TIMEOUT_SECONDS + "s"));
    Log log = new Log(settings);
    Services services = new Services(settings, stats, log, new ServiceLoop(log), budget);
    worker = Ucx.load().openWorker("posix");
    fabric = new Fabric(services, Linux.load(), worker, new SecureRandom());
    peer = fabric.peer(PEER_ID, worker.address());
    assertThat(budget.tryReserve(1)).isFalse();
    for (int tick = 0; tick <= TIMEOUT_SECONDS; tick++) {
      fabric.onTick();
    }
    assertThat(peer.isDormant()).isTrue();
  }

  @Test
  void itLeavesItsMemoryToTheNextPeer() throws IOException {
    assertThat(fabric.peer(PEER_ID + 1, worker.address())).isNotNull();
  }

  @Test
  void itTakesItsMemoryBackWhenItSpeaks() throws IOException {
    speak(Message.NOTICE_BYTES);
    assertThat(peer.isDormant()).isFalse();
    assertThat(budget.tryReserve(1)).isFalse();
    speak(Message.MAX_BYTES);
    assertThat(peer.hasFailed()).isFalse();
  }

  @Test
  void itStaysDormantWhileTheBudgetIsSpent() throws IOException {
    assertThat(budget.tryReserve(1)).isTrue();
    speak(Message.NOTICE_BYTES);
    assertThat(peer.isDormant()).isTrue();
    budget.release(1);
    speak(Message.NOTICE_BYTES);
    assertThat(peer.isDormant()).isFalse();
  }

  @Test
  void dataLeftOverFromAnEarlierEndpointDoesNotCloseThisOne() throws IOException {
    speak(Message.MAX_BYTES);
    assertThat(peer.hasFailed()).isFalse();
    speak(Message.NOTICE_BYTES);
    assertThat(peer.isDormant()).isFalse();
  }

  /** Sends zeros, which are data for no link. */
  private void speak(int length) throws IOException {
    long endpoint = worker.connect(worker.address(), () -> {});
    UcxWorker.Block zeros = worker.allocate(length);
    long request = worker.send(endpoint, PEER_ID, zeros.address(), length);
    assertThat(request).isNotEqualTo(UcxWorker.FAILED);
    while (request != UcxWorker.DONE && worker.finish(request) == UcxWorker.PENDING) {
      fabric.catchUp();
    }
    while (!fabric.catchUp()) {
      Thread.onSpinWait();
    }
    fabric.collect();
    worker.free(zeros);
  }
}
