package io.ringway.internal.tcp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringway.internal.config.Settings;
import io.ringway.internal.service.Log;
import io.ringway.internal.service.MemoryBudget;
import io.ringway.internal.service.ServiceLoop;
import io.ringway.internal.service.Services;
import io.ringway.internal.spi.Link;
import io.ringway.internal.stats.DataPath;
import io.ringway.internal.stats.writer.Stats;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The watch takes the kernel's one notice of a reset, and the sender then leaves the link. */
@Timeout(30)
class ResetWatchTest {
  private SocketChannel kernel;
  private SocketChannel peer;
  private ServiceLoop loop;
  private Stream stream;
  private long announced;

  @BeforeEach
  void connectAndSwitch() throws IOException {
    try (ServerSocketChannel listener = ServerSocketChannel.open()) {
      listener.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      kernel = SocketChannel.open(listener.getLocalAddress());
      peer = listener.accept();
    }
    Settings settings = Settings.of(Map.of("ringway.upgrade", "off"));
    Stats stats = Stats.inMemory(1);
    Log log = new Log(settings);
    loop = new ServiceLoop(log);
    Services services = new Services(settings, stats, log, loop, new MemoryBudget(1, stats));
    stream =
        new Streams(services, List::of, null)
            .open(
                new Owner(),
                new ChannelSocket(kernel),
                new ConnectTimer(),
                (InetSocketAddress) kernel.getLocalAddress(),
                (InetSocketAddress) kernel.getRemoteAddress());
    stream.attach(linkWhoseSenderLeaves());
    assertThat(stream.isWhollyOnLink()).isTrue();
  }

  @AfterEach
  void disconnect() throws IOException {
    kernel.close();
    peer.close();
  }

  @Test
  void aReaderThatFollowsIntoAResetConnectionSeesNoCleanEnd() throws Exception {
    resetUnderTheLink();
    assertThatThrownBy(() -> stream.read(ByteBuffer.allocate(1))).hasMessage("Connection reset");
  }

  @Test
  void anEndThatCameAheadOfTheResetStaysClean() throws Exception {
    peer.shutdownOutput();
    resetUnderTheLink();
    assertThat(stream.read(ByteBuffer.allocate(1))).isEqualTo(-1);
  }

  private void resetUnderTheLink() throws Exception {
    peer.setOption(StandardSocketOptions.SO_LINGER, 0).close();
    ChannelSocket socket = new ChannelSocket(kernel);
    while (!loop.linux().hasPendingError(socket.descriptor())) {
      Thread.sleep(1);
    }
    new ResetWatch(loop, stream, socket, true).run();
  }

  private Link linkWhoseSenderLeaves() {
    return (Link)
        Proxy.newProxyInstance(
            Link.class.getClassLoader(),
            new Class<?>[] {Link.class},
            (proxy, method, arguments) ->
                switch (method.getName()) {
                  case "announcedKernelBytes", "beforeKernelRead" -> announced;
                  case "read" -> Link.LEFT;
                  case "followToKernel" -> {
                    announced = Link.UNDECIDED;
                    yield null;
                  }
                  case "retain", "isSwitchInvited" -> true;
                  case "write", "unreadBytes", "promisedKernelBytes" -> 0L;
                  case "path" -> DataPath.SHM;
                  default -> method.getReturnType() == boolean.class ? (Object) false : null;
                });
  }

  private static final class Owner implements StreamOwner {
    @Override
    public boolean isBlocking() {
      return true;
    }

    @Override
    public void beginBlocking() {}

    @Override
    public void endBlocking() {}

    @Override
    public void recheckInSelectors() {}
  }
}
