package io.ringway.conformance.contract;

import static io.ringway.conformance.contract.Io.receive;
import static io.ringway.conformance.contract.Io.send;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Variant;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.channels.DatagramChannel;
import java.nio.channels.Pipe;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.junit.jupiter.api.AfterEach;

/** The fixture of every contract: it hands out channels and closes them after the test. */
abstract class Contract {
  static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
  static final InetSocketAddress ANY_PORT = new InetSocketAddress(LOOPBACK, 0);
  static final InetSocketAddress UNRESOLVED = InetSocketAddress.createUnresolved("a.invalid", 1);

  private static final Duration EAGER_WAIT = Duration.ofSeconds(2);

  private final Deque<AutoCloseable> owned = new ConcurrentLinkedDeque<>();

  /** The two ends of a TCP connection, both blocking. */
  record Pair(SocketChannel near, SocketChannel far) implements AutoCloseable {
    @Override
    public void close() throws IOException {
      near.close();
      far.close();
    }
  }

  @AfterEach
  final void closeEverything() throws Exception {
    while (!owned.isEmpty()) {
      owned.pop().close();
    }
  }

  final <T extends AutoCloseable> T own(T resource) {
    owned.push(resource);
    return resource;
  }

  final Selector selector() throws IOException {
    return own(Selector.open());
  }

  final ServerSocketChannel listener() throws IOException {
    return own(ServerSocketChannel.open()).bind(new InetSocketAddress(Variant.current().host(), 0));
  }

  final DatagramChannel boundDatagramChannel() throws IOException {
    return own(DatagramChannel.open()).bind(ANY_PORT);
  }

  final Pipe pipe() throws IOException {
    Pipe pipe = Pipe.open();
    own(pipe.source());
    own(pipe.sink());
    return pipe;
  }

  /** An address that refuses connections, and stays ours for the length of the test. */
  final SocketAddress refusingAddress() throws IOException {
    return own(SocketChannel.open()).bind(ANY_PORT).getLocalAddress();
  }

  /** A connection with nothing in flight, shown to be on this variant's path in both directions. */
  final Pair pair() throws Exception {
    return proven(untouchedPair());
  }

  /** A connection that has seen no I/O yet. */
  final Pair untouchedPair() throws IOException {
    return untouchedPair(Variant.current().host());
  }

  final Pair untouchedPair(InetAddress address) throws IOException {
    try (ServerSocketChannel listener = ServerSocketChannel.open()) {
      listener.bind(new InetSocketAddress(address, 0));
      SocketChannel near = own(SocketChannel.open(listener.getLocalAddress()));
      return new Pair(near, own(listener.accept()));
    }
  }

  /** Sends a byte each way, and checks the path that they took. */
  static Pair proven(Pair pair) throws Exception {
    long start = System.nanoTime();
    greet(pair);
    if (System.nanoTime() - start >= EAGER_WAIT.toNanos()) {
      // The machine is so busy that the first write gave up waiting. The upgrade goes on.
      Await.until(
          "the path is taken",
          () -> {
            greet(pair);
            return catchThrowable(() -> assertRoute(pair)) == null;
          });
    }
    assertRoute(pair);
    return pair;
  }

  private static void greet(Pair pair) throws Exception {
    send(pair.near(), ">");
    assertThat(receive(pair.far(), 1)).isEqualTo(">");
    send(pair.far(), "<");
    assertThat(receive(pair.near(), 1)).isEqualTo("<");
  }

  private static void assertRoute(Pair pair) throws Exception {
    Route.assertTakenBy(pair.near());
    Route.assertTakenBy(pair.far());
  }
}
