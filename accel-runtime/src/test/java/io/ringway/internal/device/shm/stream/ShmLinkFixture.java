package io.ringway.internal.device.shm.stream;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.internal.config.Settings;
import io.ringway.internal.device.shm.arena.Arena;
import io.ringway.internal.device.shm.arena.ArenaLayout;
import io.ringway.internal.device.shm.arena.LaneShape;
import io.ringway.internal.device.shm.arena.Place;
import io.ringway.internal.device.shm.doorbell.PeerDoorbells;
import io.ringway.internal.device.shm.doorbell.ReadyQueues;
import io.ringway.internal.device.shm.session.SlotHost;
import io.ringway.internal.device.shm.session.Slots;
import io.ringway.internal.os.Linux;
import io.ringway.internal.service.Log;
import io.ringway.internal.service.MemoryBudget;
import io.ringway.internal.service.ServiceLoop;
import io.ringway.internal.service.Services;
import io.ringway.internal.spi.FakeConnection;
import io.ringway.internal.spi.LinkFixture;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.writer.Stats;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Two links on real shared memory, each with a session that has no control socket. */
final class ShmLinkFixture implements LinkFixture {
  /** A service thread never ends, so all fixtures share one. */
  private static final ServiceLoop LOOP = new ServiceLoop(new Log(Settings.of(Map.of())));

  private static final long BUDGET_BYTES = 64 << 20;
  private static final long GENERATION = 77;

  static {
    LOOP.start();
  }

  private final Linux linux = Linux.load();
  private final Stats stats = Stats.inMemory(8);
  private final Services services;
  private final End near;
  private final End far;

  ShmLinkFixture(String rq) throws IOException {
    Settings settings =
        Settings.of(Map.of("ringway.rq", rq, "ringway.backlog.size", "256k", "ringway.spin", "0"));
    MemoryBudget budget = new MemoryBudget(BUDGET_BYTES, stats);
    services = new Services(settings, stats, new Log(settings), LOOP, budget);
    LaneShape shape = LaneShape.of(settings);
    ArenaLayout layout = new ArenaLayout(shape, shape);
    int fd = linux.createSealedMemory("arena", layout.fileBytes());
    try {
      near = new End(new Arena(linux, fd, layout, true));
      far = new End(new Arena(linux, fd, layout, false));
    } finally {
      linux.close(fd);
    }
    near.slots.take(); // So that the link's slot is not 0.
    Place chosen = near.slots.choose(GENERATION);
    Place joined = far.arena.placeOf(chosen.slot(), GENERATION);
    far.slots.join(joined);
    near.attach(chosen, far);
    far.attach(joined, near);
  }

  /** The link's page, as either end sees it. */
  ByteBuffer page() {
    return near.place.pages().buffer().slice(near.place.page(), ArenaLayout.LINK_PAGE_BYTES);
  }

  Stats stats() {
    return stats;
  }

  /** As other connections would, takes all that the budget has left. */
  void spendBudget() {
    assertThat(services.budget().tryReserve(BUDGET_BYTES - stats.total(Counter.POOL_IN_USE)))
        .isTrue();
  }

  void refundBudget(long bytes) {
    services.budget().release(bytes);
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
        () -> Stream.of(near, far).filter(End::isRunning).forEach(end -> end.link.onPeerDied()));
    tick();
    for (End end : List.of(near, far)) {
      end.arena.unmap();
      end.peerDoorbells.close();
    }
  }

  private static void onServiceThread(Runnable task) {
    CompletableFuture.runAsync(task, LOOP::execute).join();
  }

  private final class End implements SlotHost {
    final Arena arena;
    final Slots slots;
    final PeerDoorbells peerDoorbells;
    PeerDoorbells knownToPeer;
    Place place;
    FakeConnection connection;
    ShmLink link;
    boolean running = true;
    int lastDoorbellId = ReadyQueues.SERVICE_DOORBELL;

    End(Arena arena) {
      this.arena = arena;
      slots = new Slots(arena, services.budget());
      peerDoorbells = new PeerDoorbells(linux, arena.peersQueues());
    }

    void attach(Place at, End peer) throws IOException {
      place = at;
      knownToPeer = peer.peerDoorbells;
      knownToPeer.add(ReadyQueues.SERVICE_DOORBELL, linux.createEventFd());
      connection =
          arena.isLeader() ? new FakeConnection(stats, 3, 70) : new FakeConnection(stats, 70, 3);
      ShmLink.attach(this, connection, place);
      link = (ShmLink) connection.link();
    }

    boolean isRunning() {
      return running && slots.ownerOf(place.slot()) != null;
    }

    void collectEvents() {
      readyQueues()
          .collect(
              ReadyQueues.SERVICE_DOORBELL,
              ready -> {
                if (isRunning() && ready == place.slot()) {
                  link.onEvent();
                }
              });
      slots.reclaim();
    }

    void tick() {
      if (isRunning()) {
        link.onTick();
      }
    }

    @Override
    public Arena arena() {
      return arena;
    }

    @Override
    public Slots slots() {
      return slots;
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
      return arena.ownQueues();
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
    public void tidyUp(Runnable task) {
      LOOP.execute(task);
    }
  }
}
