package io.ringway.internal.tcp;

import static java.nio.channels.SelectionKey.OP_READ;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringway.internal.config.Settings;
import io.ringway.internal.service.Log;
import io.ringway.internal.service.MemoryBudget;
import io.ringway.internal.service.ServiceLoop;
import io.ringway.internal.service.Services;
import io.ringway.internal.spi.Device;
import io.ringway.internal.spi.Link;
import io.ringway.internal.stats.DataPath;
import io.ringway.internal.stats.Scope;
import io.ringway.internal.stats.writer.Stats;
import io.ringway.internal.waiting.SelectorDoorbells;
import io.ringway.internal.waiting.Watch;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousCloseException;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A scripted link puts the peer's announcement at each point of a read. */
@Timeout(30)
class SwitchRaceTest {
  private static final byte FROM_LINK = 42;

  private SocketChannel kernel;
  private SocketChannel peer;
  private Streams streams;
  private Stream stream;
  private ServiceLoop loop;
  private boolean kernelCanOvertake;
  private Runnable onRecheck = () -> {};
  private final AtomicInteger invitations = new AtomicInteger();
  private final AtomicInteger rechecks = new AtomicInteger();
  private final AtomicReference<Object> closedWithReset = new AtomicReference<>();

  @BeforeEach
  void connect() throws IOException {
    try (ServerSocketChannel listener = ServerSocketChannel.open()) {
      listener.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      kernel = SocketChannel.open(listener.getLocalAddress());
      peer = listener.accept();
    }
    open("off", List::of);
  }

  private Stats open(String upgrade, Supplier<List<Device>> devices) throws IOException {
    Settings settings = Settings.of(Map.of("ringway.upgrade", upgrade));
    Stats stats = Stats.inMemory(1);
    Log log = new Log(settings);
    loop = new ServiceLoop(log);
    Services services = new Services(settings, stats, log, loop, new MemoryBudget(1, stats));
    streams = new Streams(services, devices, null);
    stream =
        streams.open(
            new Owner(),
            new ChannelSocket(kernel),
            new ConnectTimer(),
            (InetSocketAddress) kernel.getLocalAddress(),
            (InetSocketAddress) kernel.getRemoteAddress());
    return stats;
  }

  @AfterEach
  void disconnect() throws IOException {
    kernel.close();
    peer.close();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6})
  void readerNeverSleepsInTheKernelPastTheSwitch(int looksBeforeAnnouncement) throws IOException {
    AtomicInteger looks = new AtomicInteger();
    attach(() -> looks.getAndIncrement() < looksBeforeAnnouncement ? Link.UNDECIDED : 0);
    assertThat(readByte()).isEqualTo(FROM_LINK);
  }

  @Test
  void linkBytesWaitForTheAnnouncedKernelBytes() throws IOException {
    attach(() -> 2);
    peer.write(ByteBuffer.wrap(new byte[] {1, 2}));
    assertThat(new byte[] {readByte(), readByte(), readByte()}).containsExactly(1, 2, FROM_LINK);
  }

  @Test
  void aScatteringReadStopsWhereTheKernelsStretchEnds() throws IOException {
    attach(() -> 3);
    peer.write(ByteBuffer.wrap(new byte[] {1, 2, 3, 4, 5}));
    ByteBuffer[] targets = {ByteBuffer.allocate(2), ByteBuffer.allocate(3)};
    assertThat(stream.read(targets, 0, 2)).isEqualTo(3);
    assertThat(targets[0].flip()).isEqualTo(ByteBuffer.wrap(new byte[] {1, 2}));
    assertThat(targets[1].position()).isOne();
    assertThat(targets[1].clear()).isEqualTo(ByteBuffer.wrap(new byte[] {3, 0, 0}));
    assertThat(readByte()).isEqualTo(FROM_LINK);
  }

  @Test
  void aCloseAsTheSwitchIsAnnouncedEndsABlockingReadWithAnException() {
    AtomicInteger looks = new AtomicInteger();
    // The attach looks once, and the read once more before it turns to the kernel.
    attach(
        () -> {
          if (looks.incrementAndGet() == 3) {
            stream.close(false);
          }
          return looks.get() < 3 ? Link.UNDECIDED : 0;
        });
    assertThatThrownBy(() -> stream.read(ByteBuffer.allocate(1)))
        .isInstanceOf(AsynchronousCloseException.class);
  }

  @Test
  void aTickBeforeTheLinkIsAttachedIsHarmless() throws IOException {
    stream.onTick();
    peer.write(ByteBuffer.wrap(new byte[] {1}));
    assertThat(readByte()).isOne();
  }

  @Test
  void kernelBytesThatNeverComeEndInAReset() throws IOException {
    attach(() -> 2);
    peer.write(ByteBuffer.wrap(new byte[] {1}));
    peer.close();
    assertThat(readByte()).isOne();
    assertThatThrownBy(this::readByte).hasMessage("Connection reset");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8, 20})
  void kernelEndThatOvertakesTheAnnouncementHidesNoBytes(int looksBeforeAnnouncement)
      throws IOException {
    kernelCanOvertake = true;
    AtomicInteger looks = new AtomicInteger();
    attach(() -> looks.getAndIncrement() < looksBeforeAnnouncement ? Link.UNDECIDED : 0);
    peer.close();
    assertThat(readByte()).isEqualTo(FROM_LINK);
  }

  @ParameterizedTest
  @ValueSource(longs = {0, Link.NEVER})
  void selectorsIgnoreTheKernelsEndUntilTheAnnouncement(long announced) throws IOException {
    kernelCanOvertake = true;
    AtomicLong announcement = new AtomicLong(Link.UNDECIDED);
    attach(announcement::get);
    peer.close();
    try (Selector selector = Selector.open()) {
      kernel.configureBlocking(false).register(selector, OP_READ);
      assertThat(selector.select()).isOne();
      rechecks.set(0);
      assertThat(stream.read(ByteBuffer.allocate(1))).isZero();
      assertThat(rechecks).hasPositiveValue();
      Watch watch = stream.watch(new SelectorDoorbells(selector), () -> {});
      assertThat(watch.opsOffKernel()).isEqualTo(OP_READ | Watch.OP_END);
      assertThat(watch.opsWatched()).isZero();

      announcement.set(announced);
      stream.wakeAll();
      boolean switched = announced != Link.NEVER;
      assertThat(watch.opsOffKernel()).isEqualTo(switched ? OP_READ | Watch.OP_END : 0);
      assertThat(watch.opsWatched()).isEqualTo(switched ? OP_READ | Watch.OP_END : 0);
      assertThat(stream.read(ByteBuffer.allocate(1))).isEqualTo(switched ? 1 : -1);
    }
  }

  @Test
  void linkThatComesDuringAnAbortiveCloseIsReset() throws Exception {
    kernel.setOption(StandardSocketOptions.SO_LINGER, 0);
    Stream closing = stream;
    Thread closer = new Thread(() -> closing.close(false));
    synchronized (closing) {
      closer.start();
      while (closer.getState() != Thread.State.BLOCKED) {
        Thread.sleep(1);
      }
      attach(() -> Link.UNDECIDED);
    }
    closer.join();
    assertThat(closedWithReset).hasValue(true);
  }

  @Test
  void aReadThatMeetsANewLinkInAHoldInvitesNothing() throws IOException {
    streams.holdOnKernel(true);
    peer.write(ByteBuffer.wrap(new byte[] {1}));
    onRecheck =
        () -> {
          onRecheck = () -> {};
          assertThatCode(this::readByte).doesNotThrowAnyException();
        };
    attach(() -> Link.UNDECIDED);
    assertThat(invitations).hasValue(0);

    streams.holdOnKernel(false);
    assertThat(invitations).hasValue(1);
  }

  @Test
  void deviceThatThrowsLeavesTheStreamOnTheKernelWithAReason() throws Exception {
    Object device =
        Proxy.newProxyInstance(
            Device.class.getClassLoader(),
            new Class<?>[] {Device.class},
            (proxy, method, arguments) ->
                switch (method.getName()) {
                  case "upgrade" -> throw new IllegalStateException("scripted fault");
                  case "reaches" -> true;
                  default -> null;
                });
    Stats stats = open("eager", () -> List.of((Device) device));
    loop.start();
    while (stream.isUpgradingEagerly()) {
      Thread.sleep(1);
    }
    assertThat(stats.snapshot().openRows(Scope.SOCKET).get(0).reason())
        .isEqualTo("handshake_failed");
    peer.write(ByteBuffer.wrap(new byte[] {1}));
    assertThat(readByte()).isOne();
  }

  private byte readByte() throws IOException {
    ByteBuffer target = ByteBuffer.allocate(1);
    assertThat(stream.read(target)).isOne();
    return target.get(0);
  }

  private void attach(LongSupplier announcement) {
    Object link =
        Proxy.newProxyInstance(
            Link.class.getClassLoader(),
            new Class<?>[] {Link.class},
            (proxy, method, arguments) ->
                switch (method.getName()) {
                  case "announcedKernelBytes", "beforeKernelRead" -> announcement.getAsLong();
                  case "read" -> ((ByteBuffer) arguments[0]).put(FROM_LINK).position();
                  case "close" -> closedWithReset.getAndSet(arguments[0]);
                  case "canKernelOvertakeAnnouncement" -> kernelCanOvertake;
                  case "inviteSwitch" -> invitations.incrementAndGet();
                  case "retain" -> true;
                  case "unreadBytes", "promisedKernelBytes" -> 0L;
                  case "path" -> DataPath.SHM;
                  default -> method.getReturnType() == boolean.class ? (Object) false : null;
                });
    stream.attach((Link) link);
  }

  private final class Owner implements StreamOwner {
    @Override
    public boolean isBlocking() {
      return kernel.isBlocking();
    }

    @Override
    public void beginBlocking() {}

    @Override
    public void endBlocking() {}

    @Override
    public void recheckInSelectors() {
      rechecks.incrementAndGet();
      onRecheck.run();
    }
  }
}
