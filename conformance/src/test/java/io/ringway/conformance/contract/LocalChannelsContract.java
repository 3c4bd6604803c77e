package io.ringway.conformance.contract;

import static io.ringway.conformance.contract.Io.assertEndOfStream;
import static io.ringway.conformance.contract.Io.awaitReady;
import static io.ringway.conformance.contract.Io.bytes;
import static io.ringway.conformance.contract.Io.nonBlocking;
import static io.ringway.conformance.contract.Io.receive;
import static io.ringway.conformance.contract.Io.send;
import static java.nio.channels.SelectionKey.OP_ACCEPT;
import static java.nio.channels.SelectionKey.OP_READ;
import static java.nio.channels.SelectionKey.OP_WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringway.conformance.harness.Background;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.Variant;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousCloseException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.DatagramChannel;
import java.nio.channels.Pipe;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.channels.spi.SelectorProvider;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Pipes and Unix-domain channels, which must work beside connections in one selector. */
class LocalChannelsContract extends Contract {
  @Test
  void everyChannelComesFromTheProviderUnderTest() throws Exception {
    SelectorProvider provider = SelectorProvider.provider();
    assertThat(provider.getClass().getName().equals(Jvm.PROVIDER))
        .isEqualTo(Variant.current() != Variant.JDK);
    assertThat(selector().provider()).isSameAs(provider);
    assertThat(
            List.of(
                pair().far(),
                listener(),
                boundDatagramChannel(),
                pipe().source(),
                pipe().sink(),
                own(SocketChannel.open(StandardProtocolFamily.UNIX)),
                own(ServerSocketChannel.open(StandardProtocolFamily.INET)),
                own(DatagramChannel.open(StandardProtocolFamily.INET))))
        .allMatch(channel -> channel.provider() == provider);
  }

  @Test
  void aPipeIsSelectedAndEndsWithItsSink() throws Exception {
    Pipe pipe = pipe();
    Selector selector = selector();
    nonBlocking(pipe.source()).register(selector, OP_READ);
    awaitReady(pipe.sink(), OP_WRITE);
    Background<Integer> select = Background.blockedIn(selector::select);

    pipe.sink().write(new ByteBuffer[] {bytes("a"), bytes("b")});
    pipe.sink().close();

    assertThat(select.result()).isOne();
    assertThat(receive(pipe.source(), 2)).isEqualTo("ab");
    assertThat(pipe.source().read(ByteBuffer.allocate(1))).isEqualTo(-1);
  }

  @Test
  void closeAndInterruptFreeAPipesReader() throws Exception {
    Pipe.SourceChannel closed = pipe().source();
    Background<String> first = Background.blockedIn(() -> receive(closed, 1));
    closed.close();
    assertThatThrownBy(first::result).isExactlyInstanceOf(AsynchronousCloseException.class);

    Pipe.SourceChannel interrupted = pipe().source();
    Background<String> second = Background.blockedIn(() -> receive(interrupted, 1));
    second.thread().interrupt();
    assertThatThrownBy(second::result).isExactlyInstanceOf(ClosedByInterruptException.class);
    assertThat(interrupted.isOpen()).isFalse();
  }

  @Test
  void unixDomainChannelsShareASelectorWithConnections(@TempDir Path folder) throws Exception {
    UnixDomainSocketAddress address = UnixDomainSocketAddress.of(folder.resolve("socket"));
    ServerSocketChannel listener = own(ServerSocketChannel.open(StandardProtocolFamily.UNIX));
    listener.bind(address);
    SocketChannel client = own(SocketChannel.open(address));
    awaitReady(listener, OP_ACCEPT);
    Pair unix = new Pair(own(listener.accept()), client);
    Pair tcp = pair();
    Selector selector = selector();
    nonBlocking(unix.near()).register(selector, OP_READ);
    nonBlocking(tcp.near()).register(selector, OP_READ);

    for (Pair pair : List.of(unix, tcp, unix)) {
      selector.selectedKeys().clear();
      Background<Integer> select = Background.blockedIn(selector::select);
      send(pair.far(), "x");
      assertThat(select.result()).isOne();
      assertThat(selector.selectedKeys()).containsExactly(pair.near().keyFor(selector));
      assertThat(receive(pair.near(), 1)).isEqualTo("x");
    }

    assertThat(client.getRemoteAddress()).isEqualTo(address);
    assertThatThrownBy(client::socket).isInstanceOf(UnsupportedOperationException.class);
    assertThatThrownBy(listener::socket).isInstanceOf(UnsupportedOperationException.class);
    client.shutdownOutput();
    assertEndOfStream(unix.near());
  }

  @Test
  void aProcessStartedOnAPipeInheritsNoChannel() throws Exception {
    assertThat(System.inheritedChannel()).isNull();
  }
}
