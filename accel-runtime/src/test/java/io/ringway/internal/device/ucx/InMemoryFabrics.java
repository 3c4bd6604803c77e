package io.ringway.internal.device.ucx;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.internal.config.Settings;
import io.ringway.internal.os.Linux;
import io.ringway.internal.os.Poller;
import io.ringway.internal.service.Log;
import io.ringway.internal.service.MemoryBudget;
import io.ringway.internal.service.ServiceLoop;
import io.ringway.internal.service.Services;
import io.ringway.internal.spi.FakeConnection;
import io.ringway.internal.spi.LinkFixture;
import io.ringway.internal.stats.writer.Stats;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/**
 * Two real fabrics with one link between them. The calling thread takes the place of their drivers,
 * and gives the ticks that are a fabric's only clock.
 */
final class InMemoryFabrics implements LinkFixture {
  private static final Settings SETTINGS = Settings.of(Map.of("ringway.backlog.size", "256k"));
  private static final Log LOG = new Log(SETTINGS);
  private static final long BUDGET_BYTES = 8 << 20;

  /** Shared, since a service thread never ends. It only carries events to the connections. */
  private static final ServiceLoop LOOP = startLoop();

  private final Linux linux;
  private final int wakeUpDescriptor;
  private final List<Poller> pollers = new ArrayList<>();
  private final End near;
  private final End far;
  private List<End> living;

  InMemoryFabrics() throws IOException {
    linux = Linux.load();
    wakeUpDescriptor = linux.createEventFd();
    near = new End(1, 2);
    far = new End(2, 1);
    living = List.of(near, far);
    near.openTo(far);
    far.openTo(near);
    settle();
    for (End end : living) {
      assertThat(end.link.isOpened()).isTrue();
      assertThat(end.link.attach()).isTrue();
    }
  }

  private static ServiceLoop startLoop() {
    ServiceLoop loop = new ServiceLoop(LOG);
    loop.start();
    return loop;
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
    boolean moved = true;
    while (moved) {
      moved = false;
      for (End end : living) {
        moved |= end.drive();
      }
    }
    CompletableFuture.runAsync(() -> {}, LOOP::execute).join();
  }

  @Override
  public void tick() {
    living.forEach(end -> end.fabric.onTick());
    settle();
  }

  @Override
  public void killFar() {
    living = List.of(near);
    near.worker.losePeer();
    settle();
  }

  @Override
  public void close() {
    pollers.forEach(Poller::close);
    linux.close(wakeUpDescriptor);
  }

  /** A driver keeps its epoll set for the life of the process, which here has many drivers. */
  private Linux linuxThatListsPollers() {
    return (Linux)
        Proxy.newProxyInstance(
            Linux.class.getClassLoader(),
            new Class<?>[] {Linux.class},
            (self, method, arguments) -> {
              Object result = method.invoke(linux, arguments);
              if (result instanceof Poller poller) {
                pollers.add(poller);
              }
              return result;
            });
  }

  private final class End {
    final InMemoryWorker worker = new InMemoryWorker(wakeUpDescriptor);
    final FakeConnection connection;
    final Fabric fabric;
    final UcxLink link;

    End(int localPort, int remotePort) throws IOException {
      Stats stats = Stats.inMemory(4);
      MemoryBudget budget = new MemoryBudget(BUDGET_BYTES, stats);
      assertThat(budget.tryReserve(UcxLink.MEMORY_BYTES)).isTrue();
      Services services = new Services(SETTINGS, stats, LOG, LOOP, budget);
      connection = new FakeConnection(stats, localPort, remotePort);
      fabric = new Fabric(services, linuxThatListsPollers(), worker, new SecureRandom());
      link = new UcxLink(fabric, connection, () -> {});
      fabric.links().add(link);
    }

    void openTo(End other) throws IOException {
      worker.wireTo(other.worker);
      Peer peer = fabric.peer(other.fabric.processId(), other.worker.address());
      link.open(Objects.requireNonNull(peer), other.link.id());
    }

    /** Returns whether anything moved. */
    boolean drive() {
      fabric.enter();
      try {
        fabric.collect();
        boolean moved = worker.progress();
        fabric.collect();
        return moved;
      } finally {
        fabric.leave();
      }
    }
  }
}
