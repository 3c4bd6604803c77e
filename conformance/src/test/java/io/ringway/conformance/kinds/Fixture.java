package io.ringway.conformance.kinds;

import static io.ringway.conformance.kinds.Endpoint.randomBytes;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringway.conformance.harness.Background;
import io.ringway.conformance.harness.Routes;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.net.SocketAddress;
import java.util.Arrays;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.AfterEach;

/**
 * Hands out connections that are shown to be on this variant's path, and closes them afterwards.
 */
abstract class Fixture {
  /** More than any buffers hold. */
  static final int FLOOD_BYTES = 24 << 20;

  /** How long a test watches for something that must not happen. */
  static final long QUIET_MILLIS = 40;

  private final Deque<AutoCloseable> owned = new ConcurrentLinkedDeque<>();

  record Pair<E extends Endpoint>(E near, E far) implements Closeable {
    void greet() throws Exception {
      near.send(">");
      assertThat(far.receive(1)).isEqualTo(">");
      far.send("<");
      assertThat(near.receive(1)).isEqualTo("<");
    }

    Pair<E> proven() throws Exception {
      Routes.prove(near.local(), far.local(), this::greet);
      return this;
    }

    @Override
    public void close() throws IOException {
      try (far) {
        near.close();
      }
    }
  }

  interface Connector<E> {
    E connect(SocketAddress address) throws Exception;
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

  final Pair<Endpoint> pair(Kind kind) throws Exception {
    return this.<Endpoint>untouchedPair(kind.listen(), kind::connect).proven();
  }

  /** A connection that has seen no I/O yet. The listener is closed. */
  final <E extends Endpoint> Pair<E> untouchedPair(
      Listener<? extends E> listener, Connector<E> connector) throws Exception {
    try (listener) {
      return own(new Pair<>(connector.connect(listener.address()), listener.accept()));
    }
  }

  /** Sends random bytes, which must arrive intact and by this variant's path. */
  static void transfer(Endpoint from, Endpoint to, int count) throws Exception {
    byte[] bytes = randomBytes(count);
    Routes.assertReceivesByRing(
        count,
        () -> {
          Background<Void> writer = Background.run(() -> from.write(bytes));
          try {
            assertArrives(bytes, to);
          } catch (EOFException e) {
            writer.result(); // Its failure would be the cause.
            throw e;
          }
          writer.result();
        });
  }

  static void assertArrives(byte[] bytes, Endpoint at) throws Exception {
    assertThat(Arrays.mismatch(at.readFully(bytes.length), bytes))
        .as("the first wrong byte")
        .isEqualTo(-1);
  }

  static void assertStaysPending(Future<?> operation) {
    assertThatThrownBy(() -> operation.get(QUIET_MILLIS, MILLISECONDS))
        .isInstanceOf(TimeoutException.class);
  }
}
