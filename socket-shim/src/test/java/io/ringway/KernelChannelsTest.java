package io.ringway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringway.internal.boot.Boot;
import io.ringway.internal.channel.DatagramSocketAdaptor;
import io.ringway.internal.channel.ServerSocketAdaptor;
import io.ringway.internal.channel.SocketAdaptor;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.Scope;
import io.ringway.internal.stats.parser.Row;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.net.DatagramPacket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.ServerSocket;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.DatagramChannel;
import java.nio.channels.MembershipKey;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.spi.SelectorProvider;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What listeners and datagram channels add to the JDK's behaviour: stats and identity. */
@Timeout(60)
class KernelChannelsTest {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
  private static final InetSocketAddress ANY_PORT = new InetSocketAddress(LOOPBACK, 0);

  private final SelectorProvider provider = new RingwaySelectorProvider();

  @Test
  void aListenerIsInTheStatsFromBindToClose() throws IOException {
    try (ServerSocketChannel direct = provider.openServerSocketChannel().bind(ANY_PORT);
        ServerSocket adapted = provider.openServerSocketChannel().socket()) {
      adapted.bind(ANY_PORT);
      SocketAddress address = direct.getLocalAddress();
      assertThat(rowsAt(address)).extracting(Row::state).containsExactly("listening");
      assertThat(rowsAt(adapted.getLocalSocketAddress())).hasSize(1);

      direct.close();
      assertThat(rowsAt(address)).isEmpty();
    }
  }

  @Test
  void anInterruptedAcceptGivesUpTheSlot() throws IOException {
    try (ServerSocketChannel listener = provider.openServerSocketChannel().bind(ANY_PORT)) {
      SocketAddress address = listener.getLocalAddress();
      Thread.currentThread().interrupt();
      assertThatThrownBy(listener.socket()::accept).isInstanceOf(ClosedByInterruptException.class);

      assertThat(Thread.interrupted()).isTrue();
      assertThat(listener.isOpen()).isFalse();
      assertThat(rowsAt(address)).isEmpty();
    }
  }

  @Test
  void datagramsAreCountedThroughChannelAndAdaptorAlike() throws IOException {
    try (DatagramChannel receiver = provider.openDatagramChannel().bind(ANY_PORT);
        DatagramChannel sender = provider.openDatagramChannel()) {
      SocketAddress target = receiver.getLocalAddress();
      sender.send(ByteBuffer.allocate(5), target);
      sender.send(ByteBuffer.allocate(0), target);
      sender.socket().send(new DatagramPacket(new byte[7], 7, target));
      receiver.socket().receive(new DatagramPacket(new byte[64], 64));
      receiver.receive(ByteBuffer.allocate(64));
      receiver.receive(ByteBuffer.allocate(64));
      receiver.configureBlocking(false);
      receiver.receive(ByteBuffer.allocate(64));
      sender.connect(target);

      Row sent = rowsAt(sender.getLocalAddress()).get(0);
      assertThat(sent.remote()).isEqualTo(target);
      assertThat(sent.get(Counter.TX_KERNEL_PACKETS)).isEqualTo(3);
      assertThat(sent.get(Counter.TX_KERNEL_BYTES)).isEqualTo(12);
      Row received = rowsAt(target).get(0);
      assertThat(received.reason()).isEqualTo(Reason.SHORT_CONNECTION.key());
      assertThat(received.get(Counter.RX_KERNEL_PACKETS)).isEqualTo(3);
      assertThat(received.get(Counter.RX_KERNEL_BYTES)).isEqualTo(12);
      assertThat(received.get(Counter.RX_WOULD_BLOCK)).isEqualTo(1);
    }
  }

  @Test
  void aDroppedDatagramChannelGivesUpItsSlot() throws Exception {
    DatagramChannel channel = provider.openDatagramChannel().bind(ANY_PORT);
    SocketAddress address = channel.getLocalAddress();
    assertThat(rowsAt(address)).hasSize(1);
    assertThat(channel.isOpen()).isTrue();

    channel = null;
    while (!rowsAt(address).isEmpty()) {
      System.gc();
      Thread.sleep(10);
    }
  }

  @Test
  void aMembershipNamesOurChannelAndIsTheSameUntilDropped() throws IOException {
    InetAddress group = InetAddress.getByAddress(new byte[] {(byte) 239, (byte) 255, 0, 1});
    NetworkInterface loopback = NetworkInterface.getByInetAddress(LOOPBACK);
    try (DatagramChannel channel = provider.openDatagramChannel(StandardProtocolFamily.INET)) {
      MembershipKey key = channel.join(group, loopback);
      assertThat(key.channel()).isSameAs(channel);
      assertThat(key.block(LOOPBACK).unblock(LOOPBACK)).isSameAs(key);
      assertThat(channel.join(group, loopback)).isSameAs(key);

      key.drop();
      MembershipKey again = channel.join(group, loopback);
      assertThat(key.isValid()).isFalse();
      assertThat(again.isValid()).isTrue();

      channel.close();
      assertThat(again.isValid()).isFalse();
    }
  }

  /** A method that a later JDK adds would otherwise act on the unused socket of the superclass. */
  @ParameterizedTest
  @ValueSource(
      classes = {SocketAdaptor.class, ServerSocketAdaptor.class, DatagramSocketAdaptor.class})
  void anAdaptorOverridesAllThatItInherits(Class<?> adaptor) {
    assertThat(adaptor.getMethods())
        .filteredOn(method -> method.getDeclaringClass().getPackageName().equals("java.net"))
        .filteredOn(method -> !Modifier.isStatic(method.getModifiers()))
        .allMatch(
            method -> method.getName().equals("setPerformancePreferences"), "does nothing anyway");
  }

  private static List<Row> rowsAt(SocketAddress local) {
    return Boot.transport().stats().snapshot().openRows(Scope.SOCKET).stream()
        .filter(row -> local.equals(row.local()))
        .toList();
  }
}
