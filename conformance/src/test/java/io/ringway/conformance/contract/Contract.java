package io.ringway.conformance.contract;

import static io.ringway.conformance.contract.Io.receive;
import static io.ringway.conformance.contract.Io.send;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Held;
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
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInfo;

/** The fixture of every contract: it hands out channels and closes them after the test. */
abstract class Contract {
  static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
  static final InetSocketAddress ANY_PORT = new InetSocketAddress(LOOPBACK, 0);
  static final InetSocketAddress UNRESOLVED = InetSocketAddress.createUnresolved("a.invalid", 1);

  private static final Duration EAGER_WAIT = Duration.ofSeconds(2);

  private final Deque<AutoCloseable> owned = new ConcurrentLinkedDeque<>();
  private boolean needsOneJvm;
  private boolean hasFarEnd;

  /** The two ends of a TCP connection, both blocking. */
  record Pair(SocketChannel near, SocketChannel far) implements AutoCloseable {
    @Override
    public void close() throws IOException {
      near.close();
      far.close();
    }
  }

  /** A listener that may be in the far JVM. */
  record FarListener(Held<ServerSocketChannel> held) {
    SocketAddress address() throws IOException {
      return held.call(ServerSocketChannel::getLocalAddress);
    }

    SocketChannel accept() throws IOException {
      Held<SocketChannel> accepted = held.open(ServerSocketChannel::accept);
      return accepted instanceof Held.Here<SocketChannel> here
          ? here.object()
          : new FarChannel(accepted);
    }
  }

  @BeforeEach
  final void leaveOutWhatNeedsOneJvm(TestInfo test) {
    String name = getClass().getSimpleName() + "." + test.getTestMethod().orElseThrow().getName();
    needsOneJvm = OneJvm.reasonFor(name).isPresent();
    assumeFalse(needsOneJvm && Variant.current() == Variant.TWO_HOSTS, "listed in OneJvm");
  }

  @AfterEach
  final void closeEverything() throws Exception {
    while (!owned.isEmpty()) {
      owned.pop().close();
    }
    // Only the classes that are named so run between two hosts.
    if (getClass().getSimpleName().endsWith("Contract")) {
      assertThat(hasFarEnd || needsOneJvm).as("has a far end, or is listed in OneJvm").isTrue();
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

  /** For a test of the connecting end. */
  final FarListener farListener() throws IOException {
    return new FarListener(own(listenFarAway()));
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
    try (Held<ServerSocketChannel> held = listenFarAway()) {
      FarListener listener = new FarListener(held);
      SocketChannel near = own(Variant.current().sized(SocketChannel.open()));
      near.connect(listener.address());
      Pair pair = new Pair(near, Variant.current().sized(own(listener.accept())));
      Route.awaitFabric(pair.near());
      Route.awaitFabric(pair.far());
      return pair;
    }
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
    if (Variant.current().usesFabric() || System.nanoTime() - start >= EAGER_WAIT.toNanos()) {
      // A write waits for no other host, and on a busy machine it gives up. The upgrade goes on.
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

  private Held<ServerSocketChannel> listenFarAway() throws IOException {
    hasFarEnd = true;
    InetSocketAddress address = new InetSocketAddress(Variant.current().farHost(), 0);
    return Held.far(() -> Variant.current().sized(ServerSocketChannel.open()).bind(address));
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
