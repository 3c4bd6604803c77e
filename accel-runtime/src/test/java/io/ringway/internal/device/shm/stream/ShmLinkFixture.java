package io.ringway.internal.device.shm.stream;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.internal.config.Settings;
import io.ringway.internal.device.shm.doorbell.PeerDoorbells;
import io.ringway.internal.device.shm.doorbell.ReadyQueues;
import io.ringway.internal.device.shm.session.LaneShape;
import io.ringway.internal.device.shm.session.Session;
import io.ringway.internal.device.shm.session.SlotHost;
import io.ringway.internal.os.Linux;
import io.ringway.internal.os.Mapping;
import io.ringway.internal.service.Log;
import io.ringway.internal.service.MemoryBudget;
import io.ringway.internal.service.ServiceLoop;
import io.ringway.internal.service.Services;
import io.ringway.internal.spi.FakeConnection;
import io.ringway.internal.spi.LinkFixture;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.writer.Stats;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Two links on real shared memory, each with a session that has no control socket. */
final class ShmLinkFixture implements LinkFixture {
  /** A service thread never ends, so all fixtures share one. */
  private static final ServiceLoop LOOP = new ServiceLoop(new Log(Settings.of(Map.of())));

  private static final long BUDGET_BYTES = 64 << 20;
  private static final int NEAR_SLOT = 3;
  private static final int FAR_SLOT = 70;

  static {
    LOOP.start();
  }

  private final Linux linux = Linux.load();
  private final Stats stats = Stats.inMemory(8);
  private final Services services;
  private final Mapping queueMemory;
  private final End near;
  private final End far;

  ShmLinkFixture(String rq) throws IOException {
    Settings settings =
        Settings.of(Map.of("ringway.rq", rq, "ringway.backlog.size", "256k", "ringway.spin", "0"));
    MemoryBudget budget = new MemoryBudget(BUDGET_BYTES, stats);
    services = new Services(settings, stats, new Log(settings), LOOP, budget);
    LaneShape shape = LaneShape.of(settings);
    LinkMemory.Plan leader = LinkMemory.Plan.of(true, shape, shape);
    LinkMemory.Plan follower = LinkMemory.Plan.of(false, shape, shape);
    int queuesFd = linux.createSealedMemory("queues", Session.MEMORY_BYTES);
    int linkFd = linux.createSealedMemory("link", leader.bytes());
    try {
      queueMemory = linux.map(queuesFd, Session.MEMORY_BYTES);
      ReadyQueues first = new ReadyQueues(queueMemory.buffer(), 0);
      ReadyQueues second = new ReadyQueues(queueMemory.buffer(), ReadyQueues.BYTES);
      PeerDoorbells ofNear = new PeerDoorbells(linux, first);
      PeerDoorbells ofFar = new PeerDoorbells(linux, second);
      near = new End(first, ofNear, ofFar, leader.map(linux, linkFd, budget), NEAR_SLOT, FAR_SLOT);
      far =
          new End(second, ofFar, ofNear, follower.map(linux, linkFd, budget), FAR_SLOT, NEAR_SLOT);
    } finally {
      linux.close(queuesFd);
      linux.close(linkFd);
    }
  }

  Stats stats() {
    return stats;
  }

  /** As other connections would, takes all that the budget has left. */
  void spendBudget() {
    assertThat(services.budget().tryReserve(BUDGET_BYTES - stats.total(Counter.POOL_IN_USE)))
        .isTrue();
  }

  @Override
  public FakeConnection near() {
    return near.connection;
  }

  @Override
  public FakeConnection far() {
    return far.connection;
  }

  @Override
  public void settle() {
    onServiceThread(() -> List.of(near, far).forEach(End::collectEvents));
  }

  @Override
  public void tick() {
    onServiceThread(() -> List.of(near, far).forEach(End::tick));
    settle();
  }

  @Override
  public void killFar() {
    far.running = false;
    onServiceThread(near.link::onPeerDied);
    settle();
  }

  /** The near end gives up the session, as it does for garbage on the control socket. */
  void dropSession() {
    onServiceThread(near.link::onSessionDropped);
    onServiceThread(far.link::onPeerDied);
    settle();
  }

  @Override
  public void close() {
    settle();
    // A link that lingers must let go of its memory before that is unmapped.
    onServiceThread(
        () ->
            Stream.of(near, far).filter(end -> end.running).forEach(end -> end.link.onPeerDied()));
    tick();
    for (End end : List.of(near, far)) {
      end.memory.mapping().unmap();
      end.peerDoorbells.close();
    }
    queueMemory.unmap();
  }

  private static void onServiceThread(Runnable task) {
    CompletableFuture.runAsync(task, LOOP::execute).join();
  }

  private final class End implements SlotHost {
    final ReadyQueues readyQueues;
    final PeerDoorbells knownToPeer;
    final PeerDoorbells peerDoorbells;
    final LinkMemory memory;
    final FakeConnection connection;
    final ShmLink link;
    final int slot;
    boolean running = true;
    int lastDoorbellId = ReadyQueues.SERVICE_DOORBELL;

    End(
        ReadyQueues readyQueues,
        PeerDoorbells knownToPeer,
        PeerDoorbells peerDoorbells,
        LinkMemory memory,
        int slot,
        int peerSlot)
        throws IOException {
      this.readyQueues = readyQueues;
      this.knownToPeer = knownToPeer;
      this.peerDoorbells = peerDoorbells;
      this.memory = memory;
      this.slot = slot;
      knownToPeer.add(ReadyQueues.SERVICE_DOORBELL, linux.createEventFd());
      connection = new FakeConnection(stats, slot, peerSlot);
      link = new ShmLink(this, connection, memory, slot, peerSlot);
      connection.attach(link);
    }

    void collectEvents() {
      readyQueues.collect(
          ReadyQueues.SERVICE_DOORBELL,
          ReadyQueues.SLOTS,
          ready -> {
            if (running && ready == slot) {
              link.onEvent();
            }
          });
    }

    void tick() {
      if (running) {
        link.onTick();
      }
    }

    @Override
    public Services services() {
      return services;
    }

    @Override
    public Linux linux() {
      return linux;
    }

    @Override
    public ReadyQueues readyQueues() {
      return readyQueues;
    }

    @Override
    public PeerDoorbells peerDoorbells() {
      return peerDoorbells;
    }

    @Override
    public int takeDoorbellId() {
      return ++lastDoorbellId;
    }

    @Override
    public void announceDoorbell(int doorbellId, int eventFd) {
      knownToPeer.add(doorbellId, eventFd);
    }

    @Override
    public void returnDoorbellId(int doorbellId) {
      knownToPeer.remove(doorbellId);
    }

    @Override
    public boolean isOver() {
      return false;
    }

    @Override
    public boolean takeTurnToTrim() {
      return true;
    }

    @Override
    public void releaseSlot(int released) {
      running = false;
    }
  }
}
