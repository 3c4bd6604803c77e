package io.ringway.internal.device.shm.meeting;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.internal.config.Settings;
import io.ringway.internal.service.Log;
import io.ringway.internal.service.MemoryBudget;
import io.ringway.internal.service.ServiceLoop;
import io.ringway.internal.service.Services;
import io.ringway.internal.spi.FakeConnection;
import io.ringway.internal.spi.Link;
import io.ringway.internal.spi.Meeting;
import io.ringway.internal.spi.OpenConnections;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.writer.Stats;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.IntPredicate;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * Three devices stand for a client and two servers that share a port. The client has met both, and
 * takes the one that it met last for the listener. Each test takes a meeting's steps one by one.
 */
class MeetingTest {
  private static final Settings SETTINGS = Settings.of(Map.of());
  private static final Stats STATS = Stats.inMemory(32);
  private static final ServiceLoop LOOP = new ServiceLoop(new Log(SETTINGS));
  private static final ShmDevice CLIENT = device();
  private static final ShmDevice GUESSED = device();
  private static final ShmDevice OTHER = device();

  private static int serverPort;

  /** The ports are held meanwhile, so that no other program has these rendezvous names. */
  @BeforeAll
  static void introduce() throws Exception {
    LOOP.start();
    InetAddress loopback = InetAddress.getLoopbackAddress();
    try (ServerSocket listener = new ServerSocket(0, 1, loopback)) {
      serverPort = listener.getLocalPort();
      for (ShmDevice server : new ShmDevice[] {OTHER, GUESSED}) {
        try (ServerSocket held = new ServerSocket(0, 1, loopback)) {
          End near = new End(true, held.getLocalPort());
          End far = new End(false, held.getLocalPort());
          LOOP.execute(() -> near.shakeHands(CLIENT));
          LOOP.execute(() -> far.shakeHands(server));
          CompletableFuture.allOf(near.link, far.link).get(1, TimeUnit.MINUTES);
        }
      }
    }
  }

  @Test
  void eitherEndMayComeFirst() {
    End client = new End(true, 10);
    End server = new End(false, 10);
    Meeting awaited = GUESSED.meetKnownPeer(server);
    awaited.look();
    Meeting offered = CLIENT.meetKnownPeer(client);
    offered.look();
    assertThat(client.link).isNotDone();

    awaited.look();
    offered.look();

    assertJoined(client, server);
  }

  @Test
  void aWrongGuessJoinsNothing() {
    End client = new End(true, 20);
    End itsServer = new End(false, 20);
    End withTheSameEntry = new End(false, 21);
    Meeting offered = CLIENT.meetKnownPeer(client);

    GUESSED.meetKnownPeer(withTheSameEntry).end();
    OTHER.meetKnownPeer(itsServer).end();
    offered.end();

    assertThat(withTheSameEntry.link).isNotDone();
    assertThat(itsServer.link).isNotDone();
    assertThat(client.link).isNotDone();
  }

  @Test
  void aServerEndThatWasResetLeavesTheOfferToItsSuccessor() {
    End old = new End(false, 30);
    Meeting stale = GUESSED.meetKnownPeer(old);
    old.connected = false;
    End client = new End(true, 30);
    End server = new End(false, 30);
    Meeting offered = CLIENT.meetKnownPeer(client);

    stale.end();
    GUESSED.meetKnownPeer(server).end();
    offered.end();

    assertThat(old.link).isNotDone();
    assertJoined(client, server);
  }

  @Test
  void aClientEndThatWasResetLeavesItsSuccessorsServerOnTheKernel() throws Exception {
    End old = new End(true, 40);
    Meeting stale = CLIENT.meetKnownPeer(old);
    old.connected = false;
    End server = new End(false, 40);

    GUESSED.meetKnownPeer(server).end();
    stale.end();
    CompletableFuture.runAsync(() -> {}, LOOP::soon).get(1, TimeUnit.MINUTES);

    assertThat(old.link).isNotDone();
    assertThat(server.link.getNow(null).isSwitchInvited()).isFalse();
    assertThat(server.link.getNow(null).announcedKernelBytes()).isEqualTo(Link.NEVER);
  }

  @Test
  void aWithdrawnOfferIsNotTaken() {
    End client = new End(true, 50);
    End server = new End(false, 50);

    CLIENT.meetKnownPeer(client).end();
    GUESSED.meetKnownPeer(server).end();

    assertThat(client.link).isNotDone();
    assertThat(server.link).isNotDone();
  }

  private static void assertJoined(End client, End server) {
    assertThat(client.link).isCompleted();
    assertThat(server.link).isCompleted();
    ByteBuffer message =
        ByteBuffer.allocate(Integer.BYTES).putInt(0, client.localAddress().getPort());
    ByteBuffer received = ByteBuffer.allocate(64);
    client.link.join().write(message.duplicate());
    server.link.join().read(received);
    assertThat(received.flip()).isEqualTo(message);
  }

  private static ShmDevice device() {
    MemoryBudget budget = new MemoryBudget(64 << 20, STATS);
    return new ShmDevice(
        new Services(SETTINGS, STATS, new Log(SETTINGS), LOOP, budget), new OpenConnections());
  }

  /** One end of a connection, with a flag for what the kernel would say of its socket. */
  private static final class End extends FakeConnection {
    final CompletableFuture<Link> link = new CompletableFuture<>();
    volatile boolean connected = true;
    private final boolean client;

    End(boolean client, int clientPort) {
      super(STATS, client ? clientPort : serverPort, client ? serverPort : clientPort);
      this.client = client;
    }

    void shakeHands(ShmDevice device) {
      try {
        device.upgrade(this);
      } catch (IOException e) {
        link.completeExceptionally(e);
      }
    }

    @Override
    public boolean isClient() {
      return client;
    }

    @Override
    public boolean testDescriptor(IntPredicate test) {
      return connected;
    }

    @Override
    public void fallBack(Reason reason) {
      link.completeExceptionally(new AssertionError(reason));
    }

    @Override
    public boolean attach(Link attached) {
      return link.complete(attached);
    }
  }
}
