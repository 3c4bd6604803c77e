package io.ringway.internal.device.ucx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.ringway.internal.config.Settings;
import io.ringway.internal.os.JdkInternals;
import io.ringway.internal.os.Linux;
import io.ringway.internal.os.Ucx;
import io.ringway.internal.service.Log;
import io.ringway.internal.service.MemoryBudget;
import io.ringway.internal.service.ServiceLoop;
import io.ringway.internal.service.Services;
import io.ringway.internal.stats.Protocol;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.SocketSlot;
import io.ringway.internal.stats.SocketState;
import io.ringway.internal.stats.Stats;
import io.ringway.internal.transport.Connection;
import io.ringway.internal.transport.Link;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.security.SecureRandom;
import java.util.Map;
import java.util.function.IntPredicate;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(30)
class InvitationTest {
  private static final InetSocketAddress ANY_PORT =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

  @ParameterizedTest
  @CsvSource({"false,false", "false,true", "true,false", "true,true"})
  void anEndThatCameBeforeTheLinkWaitsForNoAnnouncement(boolean peerShut, boolean selfShut)
      throws IOException {
    assumeTrue(
        Boolean.parseBoolean(System.getenv("CI")) || catchThrowable(Ucx::load) == null,
        "this test needs UCX (libucx0)");
    try (ServerSocketChannel listener = ServerSocketChannel.open().bind(ANY_PORT);
        SocketChannel kernel = SocketChannel.open(listener.getLocalAddress());
        SocketChannel peer = listener.accept()) {
      if (selfShut) {
        kernel.shutdownOutput();
      }
      if (peerShut) {
        peer.shutdownOutput();
        assertThat(kernel.read(ByteBuffer.allocate(1))).isEqualTo(-1);
      }
      Link link = linkFor(JdkInternals.descriptorOf(kernel));
      link.inviteSwitch();
      assertThat(link.canKernelOvertakeAnnouncement()).isEqualTo(!peerShut);
    }
  }

  private static Link linkFor(int fd) throws IOException {
    Stats stats = Stats.inMemory(2);
    Settings settings = Settings.of(Map.of());
    Log log = new Log(settings);
    Services services =
        new Services(settings, stats, log, new ServiceLoop(log), new MemoryBudget(1, stats));
    Fabric fabric =
        new Fabric(services, Linux.load(), Ucx.load().openWorker("posix"), new SecureRandom());
    SocketSlot slot =
        stats.openSocket(Protocol.TCP, SocketState.CONNECTED, ANY_PORT, ANY_PORT, Reason.UPGRADING);
    Object connection =
        Proxy.newProxyInstance(
            Connection.class.getClassLoader(),
            new Class<?>[] {Connection.class},
            (proxy, method, arguments) ->
                switch (method.getName()) {
                  case "testDescriptor" -> ((IntPredicate) arguments[0]).test(fd);
                  case "counters" -> slot;
                  default -> ANY_PORT;
                });
    return new LockedLink(fabric, new UcxLink(fabric, (Connection) connection, () -> {}));
  }
}
