package io.ringway.internal.device.shm.meeting;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.internal.config.Settings;
import io.ringway.internal.device.shm.session.ControlCodec;
import io.ringway.internal.device.shm.session.ControlMessage.Ask;
import io.ringway.internal.device.shm.session.ControlMessage.Refuse;
import io.ringway.internal.device.shm.session.Refusal;
import io.ringway.internal.os.ControlSocket;
import io.ringway.internal.os.Linux;
import io.ringway.internal.service.Log;
import io.ringway.internal.service.MemoryBudget;
import io.ringway.internal.service.RendezvousFolder;
import io.ringway.internal.service.ServiceLoop;
import io.ringway.internal.service.Services;
import io.ringway.internal.spi.FakeConnection;
import io.ringway.internal.spi.Fingerprint;
import io.ringway.internal.spi.Link;
import io.ringway.internal.spi.Meeting;
import io.ringway.internal.spi.OpenConnections;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.writer.Stats;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Each device stands for a container, and each end has the fingerprint that the test gives it. So
 * two connections can begin alike, as they do on kernels with one clock for each pair of addresses.
 */
@SuppressWarnings("AddressSelection") // The names are literals.
class FolderMeetingTest {
  private static final Settings SETTINGS = Settings.of(Map.of());
  private static final Stats STATS = Stats.inMemory(128);
  private static final ServiceLoop LOOP = new ServiceLoop(new Log(SETTINGS));
  private static final InetSocketAddress CLIENT = new InetSocketAddress("127.0.0.1", 40_000);
  private static final InetSocketAddress SERVER = new InetSocketAddress("127.0.0.2", 80);

  /** The ranges around it wrap. */
  private static final int SYN = Integer.parseInt("7fffffff", 16);

  @TempDir private Path folder;

  @BeforeAll
  static void start() {
    LOOP.start();
  }

  @Test
  void twinsWithDifferentTimestampsFindTheirOwnPeers() throws Exception {
    End client = new Container().client(SYN);
    End twinClient = new Container().client(SYN + 10);
    End server = new Container().server(SYN + 1);
    End twinServer = new Container().server(SYN + 9);

    upgrade(client, twinClient, server, twinServer);

    assertJoined(client, server);
    assertJoined(twinClient, twinServer);
  }

  @Test
  void aServerThatComesFirstAsksAgain() throws Exception {
    Container clients = new Container();
    End earlier = clients.client(0);
    End client = clients.client(SYN);
    End server = new Container().server(SYN);
    upgrade(earlier, server);
    server.explained.get(1, TimeUnit.MINUTES);

    upgrade(client);

    assertJoined(client, server);
  }

  @Test
  void twoProcessesThatCouldBeTheClientLeaveAllOnTheKernel() throws Exception {
    End client = new Container().client(SYN);
    End twin = new Container().client(SYN + 1);
    End server = new Container().server(SYN);

    upgrade(client, twin, server);

    assertStay(Reason.UNPROVEN_PEER, client, twin, server);
  }

  @Test
  void aTwinCountsEvenIfItIsNotUpgrading() throws Exception {
    Container other = new Container();
    End unrelated = other.client(0);
    other.client(SYN);
    End client = new Container().client(SYN);
    End server = new Container().server(SYN);

    upgrade(unrelated, client, server);

    assertStay(Reason.UNPROVEN_PEER, client, server);
  }

  @Test
  void oneClientPortTowardsTwoServicesInOneMillisecondStaysOnTheKernel() throws Exception {
    Container clients = new Container();
    End first = clients.client(SYN);
    End second = clients.client(SYN);
    End server = new Container().server(SYN);

    upgrade(first, second, server);

    assertStay(Reason.UNPROVEN_PEER, first, second, server);
  }

  @Test
  void aServerWithTwoSuchConnectionsAsksForNeither() throws Exception {
    Container servers = new Container();
    End server = servers.server(SYN);
    servers.server(SYN);

    upgrade(new Container().client(SYN), server);

    assertStay(Reason.UNPROVEN_PEER, server);
  }

  @Test
  @Tag("slow")
  void countsThatDisagreeJoinNothing() throws Exception {
    End behind = new Container().client(SYN);
    End ahead = new Container().client(SYN);
    End server = new Container().server(SYN);
    behind.bytes = server.bytes - 1;
    ahead.bytes = server.bytes + 1;

    upgrade(behind, ahead, server);

    assertStay(Reason.PEER_NOT_FOUND, behind, ahead, server);
  }

  @Test
  void knownPeersMeetInTheirArenaOnlyIfTheFingerprintsPair() throws Exception {
    Container clients = new Container();
    Container servers = new Container();
    End firstClient = clients.client(0);
    End firstServer = servers.server(0);
    upgrade(firstClient, firstServer);
    assertJoined(firstClient, firstServer);
    End client = clients.client(SYN);
    End stranger = servers.server(SYN + 100);
    End server = servers.server(SYN);

    Meeting offered = clients.device.meetKnownPeer(client);
    servers.device.meetKnownPeer(stranger).end();
    servers.device.meetKnownPeer(server).end();
    offered.end();

    assertThat(stranger.outcome).isNotDone();
    assertJoined(client, server);
  }

  @Test
  void anOfferThatATwinCouldTakeIsNotMade() throws Exception {
    Container clients = new Container();
    End firstClient = clients.client(0);
    End firstServer = new Container().server(0);
    upgrade(firstClient, firstServer);
    assertJoined(firstClient, firstServer);
    clients.client(SYN);

    assertThat(clients.device.meetKnownPeer(clients.client(SYN))).isNull();
  }

  @Test
  @Tag("slow")
  void aClientThatDialledAnotherPortOfTheServersAddressIsNotItsClient() throws Exception {
    Container clients = new Container();
    End client =
        clients.add(new End(clients, CLIENT, new InetSocketAddress(SERVER.getAddress(), 81), SYN));
    End server = new Container().server(SYN);

    upgrade(client, server);

    assertStay(Reason.PEER_NOT_FOUND, client, server);
  }

  @Test
  void aQuestionAboutARangeOfTimestampsIsRefused() throws Exception {
    End client = new Container().client(SYN);
    upgrade(client);
    Fingerprint anyOfHalf = new Fingerprint(CLIENT, 10, SYN, 0, 0, 0);
    ByteBuffer answer = ByteBuffer.allocate(ControlCodec.MESSAGE_BYTES);

    try (Stream<Path> sockets = Files.list(folder);
        ControlSocket asker = Linux.load().connectTo(sockets.findFirst().orElseThrow())) {
      asker.send(ControlCodec.encode(new Ask(new UUID(1, 2), anyOfHalf, false)), new int[0]);
      while (asker.receive(answer, Linux.load()::close) == 0) {
        Thread.sleep(1);
      }
    }

    assertThat(ControlCodec.decode(answer.flip())).isEqualTo(new Refuse(0, Refusal.FAILED));
  }

  private static void upgrade(End... ends) throws Exception {
    FutureTask<Void> task =
        new FutureTask<>(
            () -> {
              for (End end : ends) {
                end.container.device.upgrade(end);
              }
              return null;
            });
    LOOP.execute(task);
    task.get(1, TimeUnit.MINUTES);
  }

  private static void assertJoined(End client, End server) throws Exception {
    ByteBuffer message = ByteBuffer.allocate(Integer.BYTES).putInt(0, client.syn);
    ByteBuffer received = ByteBuffer.allocate(64);
    ((Link) client.outcome.get(1, TimeUnit.MINUTES)).write(message.duplicate());
    ((Link) server.outcome.get(1, TimeUnit.MINUTES)).read(received);
    assertThat(received.flip()).isEqualTo(message);
  }

  private static void assertStay(Reason reason, End... ends) throws Exception {
    for (End end : ends) {
      assertThat(end.outcome.get(1, TimeUnit.MINUTES)).isEqualTo(reason);
    }
  }

  private final class Container {
    final OpenConnections open = new OpenConnections();
    final FolderDevice device;

    Container() {
      var services =
          new Services(SETTINGS, STATS, new Log(SETTINGS), LOOP, new MemoryBudget(64 << 20, STATS));
      device =
          new FolderDevice(new ShmDevice(services, open), new RendezvousFolder(folder, null), open);
    }

    End client(int syn) {
      return add(new End(this, CLIENT, SERVER, syn));
    }

    End server(int syn) {
      return add(new End(this, SERVER, CLIENT, syn));
    }

    private End add(End end) {
      open.add(end);
      return end;
    }
  }

  private static final class End extends FakeConnection {
    /** A link, or the reason for none. */
    final CompletableFuture<Object> outcome = new CompletableFuture<>();

    final CompletableFuture<Reason> explained = new CompletableFuture<>();
    final Container container;
    final int syn;

    /** As many each way, and all of them acknowledged. */
    volatile int bytes = 100;

    End(Container container, InetSocketAddress local, InetSocketAddress remote, int syn) {
      super(STATS, local, remote);
      this.container = container;
      this.syn = syn;
    }

    @Override
    public Fingerprint fingerprint() {
      int slack = isClient() ? 2 : 0;
      return new Fingerprint(CLIENT, syn - slack, syn + slack, bytes, bytes, bytes);
    }

    @Override
    public void explain(Reason reason) {
      explained.complete(reason);
    }

    @Override
    public void fallBack(Reason reason) {
      outcome.complete(reason);
    }

    @Override
    public boolean attach(Link link) {
      return outcome.complete(link);
    }
  }
}
