package io.ringway.internal.os;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.ringway.internal.jdk.JdkInternals;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.StandardProtocolFamily;
import java.nio.channels.Pipe;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.channels.spi.SelectorProvider;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(60)
class DescriptorsTest {
  private final SelectorProvider jdk = JdkInternals.newDefaultProvider();
  private Linux linux;

  @BeforeEach
  void load() throws IOException {
    linux = Linux.load();
  }

  @Test
  void newProviderIsOfTheJdksKind() {
    assertThat(jdk)
        .hasSameClassAs(SelectorProvider.provider())
        .isNotSameAs(SelectorProvider.provider());
  }

  @Test
  void wrappedEventFdWakesAJdkSelectorAndClosesWithItsChannel() throws IOException {
    int event = linux.createEventFd();
    int copy = linux.duplicate(event);
    assertThat(ProcFs.isCloseOnExec(event) && ProcFs.isCloseOnExec(copy)).isTrue();
    try (Pipe.SourceChannel channel = JdkInternals.wrapDescriptor(jdk, copy);
        Selector selector = jdk.openSelector()) {
      channel.register(selector, SelectionKey.OP_READ);
      assertThat(JdkInternals.descriptorOf(channel)).isEqualTo(copy);
      assertThat(selector.selectNow()).isZero();
      linux.signalEventFd(event);
      assertThat(selector.select()).isOne();
    }
    assertThat(linux.isEventFd(event)).isTrue();
    assertThat(linux.isEventFd(copy)).isFalse();
    linux.close(event);
  }

  @Test
  void pollerReportsEachReadyDescriptorUntilItIsDrained() throws IOException {
    int one = linux.createEventFd();
    int two = linux.createEventFd();
    try (Poller poller = linux.createPoller()) {
      poller.add(one);
      poller.add(two);
      assertThat(ready(poller)).isEmpty();
      linux.signalEventFd(one);
      linux.signalEventFd(one);
      linux.signalEventFd(two);
      assertThat(ready(poller)).containsExactlyInAnyOrder(one, two);
      linux.drainEventFd(one);
      linux.drainEventFd(one);
      assertThat(ready(poller)).containsExactly(two);
      poller.remove(two);
      poller.watchWritable(one, true);
      assertThat(ready(poller)).containsExactly(one);
      poller.watchWritable(one, false);
      assertThat(ready(poller)).isEmpty();
    } finally {
      linux.close(one);
      linux.close(two);
    }
  }

  private static int[] ready(Poller poller) throws IOException {
    int[] fds = new int[4];
    return Arrays.copyOf(fds, poller.await(fds, 0));
  }

  @Test
  void refusalCarriesItsErrno() {
    assertThatThrownBy(() -> linux.duplicate(-1))
        .isInstanceOfSatisfying(
            ErrnoException.class, e -> assertThat(e.errno()).isEqualTo(ErrnoException.EBADF));
  }

  @Test
  void identityAndLimitAgreeWithProc() throws IOException {
    assertThat(Integer.toUnsignedString(linux.uid())).isEqualTo(ProcFs.field("status", "Uid:")[1]);
    assertThat(linux.descriptorLimit())
        .asString()
        .isEqualTo(ProcFs.field("limits", "Max open files")[0]);
    assertThat(Files.readAllLines(Path.of("/proc/sys/kernel/overflowuid")))
        .containsExactly("" + linux.overflowUid());
  }

  @ParameterizedTest
  @CsvSource({"INET, 127.0.0.1", "INET6, 127.0.0.1", "INET6, ::1"})
  void connectionIsAcceptedOnlyWhileAProgramHoldsIt(StandardProtocolFamily family, String host)
      throws IOException {
    assumeTrue(
        family == StandardProtocolFamily.INET
            || NetworkInterface.getByInetAddress(InetAddress.getAllByName("::1")[0]) != null,
        "needs IPv6");
    try (ServerSocketChannel listener =
            jdk.openServerSocketChannel(family).bind(new InetSocketAddress(host, 0));
        SocketChannel client = jdk.openSocketChannel(family)) {
      var server = (InetSocketAddress) listener.getLocalAddress();
      var own = (InetSocketAddress) client.bind(new InetSocketAddress(host, 0)).getLocalAddress();
      int fd = JdkInternals.descriptorOf(client);
      assertThat(linux.isConnected(fd)).isFalse();
      assertThat(linux.isEventFd(fd)).isFalse();
      assertThat(linux.isAccepted(server, own)).as("only a listener").isFalse();

      client.connect(server);
      assertThat(linux.isConnected(fd)).isTrue();
      assertThat(linux.isAccepted(own, server)).as("the client's end").isTrue();
      assertThat(linux.isAccepted(server, own)).as("in the backlog").isFalse();

      SocketChannel accepted = listener.accept();
      assertThat(linux.isAccepted(server, own)).isTrue();
      accepted.close();
      assertThat(linux.isAccepted(server, own)).as("closed").isFalse();
      assertThat(JdkInternals.descriptorOf(accepted)).isEqualTo(-1);
    }
  }
}
