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
import io.ringway.internal.spi.Connection;
import io.ringway.internal.spi.Link;
import io.ringway.internal.stats.Protocol;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.SocketState;
import io.ringway.internal.stats.writer.SocketSlot;
import io.ringway.internal.stats.writer.Stats;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.security.SecureRandom;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Both ends of a link in one real worker, which this thread drives. */
@Timeout(60)
class UcxLinkTest {
  private final Stats stats = Stats.inMemory(8);
  private boolean memoryIsShort;
  private Fabric fabric;
  private UcxLink near;
  private UcxLink far;

  @BeforeEach
  void openBothEnds() throws Exception {
    assumeTrue(
        Boolean.parseBoolean(System.getenv("CI")) || catchThrowable(Ucx::load) == null,
        "this test needs UCX (libucx0)");
    Settings settings = Settings.of(Map.of());
    Log log = new Log(settings);
    Services services =
        new Services(settings, stats, log, new ServiceLoop(log), new MemoryBudget(8 << 20, stats));
    UcxWorker worker = failingOnce(Ucx.load().openWorker("posix"));
    fabric = new Fabric(services, Linux.load(), worker, new SecureRandom());
    Peer self = fabric.peer(fabric.processId(), worker.address());
    near = newLink(fabric);
    far = newLink(fabric);
    near.open(self, far.id());
    far.open(self, near.id());
    while (!near.isOpened() || !far.isOpened()) {
      fabric.catchUp();
      fabric.collect();
    }
  }

  @Test
  void theKernelsEndIsNotHeldBackForAPeerThatCannotAnswerYet() {
    Link reader = new LockedLink(fabric, near);

    reader.inviteSwitch();
    assertThat(reader.canKernelOvertakeAnnouncement()).isFalse();

    assertThat(far.attach()).isTrue();
    Link writer = new LockedLink(fabric, far);
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(30);
    while (!writer.isSwitchInvited() && System.nanoTime() - deadline < 0) {
      fabric.poll();
    }
    assertThat(writer.isSwitchInvited()).isTrue();
    assertThat(reader.canKernelOvertakeAnnouncement()).isTrue();
  }

  @Test
  void aMessageThatFindsNoMemoryBreaksTheStreamAndLeavesNoGap() {
    near.outbox.write(ByteBuffer.allocate(10));
    near.outbox.write(ByteBuffer.allocate(20));
    near.flush();
    memoryIsShort = true;

    Link reader = new LockedLink(fabric, far);
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(30);
    while (!far.readiness.has(SelectionKey.OP_READ) && System.nanoTime() - deadline < 0) {
      // The driving thread outlives the error, and so may a program.
      Throwable unused = catchThrowable(fabric::poll);
    }
    assertThat(memoryIsShort).isFalse();
    assertThat(reader.read(ByteBuffer.allocate(100))).isEqualTo(Link.BROKEN);
  }

  private UcxWorker failingOnce(UcxWorker real) {
    return proxy(
        UcxWorker.class,
        (self, method, arguments) -> {
          if (memoryIsShort && method.getName().equals("allocate")) {
            memoryIsShort = false;
            throw new OutOfMemoryError();
          }
          return method.invoke(real, arguments);
        });
  }

  private UcxLink newLink(Fabric fabric) {
    InetSocketAddress end = new InetSocketAddress(InetAddress.getLoopbackAddress(), 1);
    SocketSlot slot =
        stats.openSocket(Protocol.TCP, SocketState.CONNECTED, end, end, Reason.UPGRADING);
    Connection connection =
        proxy(
            Connection.class,
            (self, method, arguments) ->
                switch (method.getName()) {
                  case "counters" -> slot;
                  case "attach" -> true;
                  default -> end;
                });
    UcxLink link = new UcxLink(fabric, connection, () -> {});
    fabric.links().add(link);
    return link;
  }

  private static <T> T proxy(Class<T> type, InvocationHandler handler) {
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }
}
