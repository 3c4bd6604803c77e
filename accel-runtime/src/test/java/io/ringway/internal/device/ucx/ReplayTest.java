package io.ringway.internal.device.ucx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.ringway.internal.config.Settings;
import io.ringway.internal.os.Ucx;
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
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.IntPredicate;
import javax.crypto.Mac;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReplayTest {
  private static final InetSocketAddress ANY_PORT =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

  @BeforeAll
  static void needsUcxOutsideCi() {
    assumeTrue(
        Boolean.parseBoolean(System.getenv("CI")) || catchThrowable(Ucx::load) == null,
        "this test needs UCX (libucx0)");
  }

  /** The connection is closed, so a greeting that counts as a proof ends the handshake at once. */
  private record Closed(
      InetSocketAddress localAddress,
      InetSocketAddress remoteAddress,
      SocketSlot counters,
      CompletableFuture<Reason> outcome)
      implements Connection {
    @Override
    public boolean isClient() {
      return true;
    }

    @Override
    public boolean testDescriptor(IntPredicate test) {
      return false;
    }

    @Override
    public void explain(Reason reason) {}

    @Override
    public void fallBack(Reason reason) {
      outcome.complete(reason);
    }

    @Override
    public boolean attach(Link link) {
      return false;
    }

    @Override
    public void onLinkEvent() {}

    @Override
    public void onTick() {}

    @Override
    public void onLinkReleased() {}
  }

  @Test
  void aSignedGreetingIsNoProofUnlessItEchoesThisHandshakesNonce(@TempDir Path folder)
      throws Exception {
    Path secret = Files.writeString(Files.createTempFile(folder, "secret", ""), "s".repeat(32));
    Settings settings =
        Settings.of(
            Map.of(
                "ringway.fabric.networks", "127.0.0.0/8",
                "ringway.fabric.secret-file", secret.toString(),
                "ringway.fabric.transports", "posix"));
    Mac mac = Greeting.macOf(settings.fabricSecret());
    try (DatagramSocket peer = new DatagramSocket(ANY_PORT)) {
      peer.setSoTimeout(30_000);
      Closed connection = upgrade(settings, (InetSocketAddress) peer.getLocalSocketAddress());
      UUID fresh = receive(peer, mac, connection).nonce();

      UUID old = UUID.randomUUID();
      send(peer, mac, connection, new Greeting(false, old, UUID.randomUUID(), 1, 0, new byte[9]));
      Greeting answer;
      do {
        answer = receive(peer, mac, connection);
      } while (!answer.echo().equals(old));
      assertThat(answer.satisfied()).isFalse();
      assertThat(connection.outcome).isNotDone();

      send(peer, mac, connection, new Greeting(false, old, fresh, 1, 0, new byte[9]));
      assertThat(connection.outcome.get(30, TimeUnit.SECONDS)).isEqualTo(Reason.HANDSHAKE_FAILED);
    }
  }

  private static Closed upgrade(Settings settings, InetSocketAddress remote) throws IOException {
    InetSocketAddress local;
    try (DatagramSocket free = new DatagramSocket(ANY_PORT)) {
      local = (InetSocketAddress) free.getLocalSocketAddress();
    }
    Stats stats = Stats.inMemory(4);
    Log log = new Log(settings);
    ServiceLoop loop = new ServiceLoop(log);
    Services services = new Services(settings, stats, log, loop, new MemoryBudget(8 << 20, stats));
    SocketSlot slot =
        stats.openSocket(Protocol.TCP, SocketState.CONNECTED, local, remote, Reason.UPGRADING);
    Closed connection = new Closed(local, remote, slot, new CompletableFuture<>());
    loop.execute(
        () -> {
          try {
            new UcxDevice(services).upgrade(connection);
          } catch (IOException e) {
            connection.outcome.completeExceptionally(e);
          }
        });
    loop.start();
    return connection;
  }

  private static void send(DatagramSocket peer, Mac mac, Closed to, Greeting greeting)
      throws IOException {
    byte[] bytes = greeting.seal(mac, to.remoteAddress, to.localAddress).array();
    peer.send(new DatagramPacket(bytes, bytes.length, to.localAddress));
  }

  private static Greeting receive(DatagramSocket peer, Mac mac, Closed from) throws Exception {
    DatagramPacket packet = new DatagramPacket(new byte[4096], 4096);
    peer.receive(packet);
    byte[] bytes = Arrays.copyOf(packet.getData(), packet.getLength());
    return Greeting.open(bytes, mac, from.localAddress, from.remoteAddress);
  }
}
