package io.ringway.conformance.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Held;
import io.ringway.conformance.harness.ProcessStats;
import io.ringway.conformance.harness.Variant;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.Scope;
import io.ringway.internal.stats.parser.Row;
import java.io.IOException;
import java.nio.channels.SocketChannel;

/** Checks the path that bytes took, since a fallback to the kernel would pass every contract. */
final class Route {
  private static ProcessStats stats;

  private Route() {}

  /** No write waits for another host, so a test that is about the fabric has to. */
  static void awaitFabric(SocketChannel channel) throws IOException {
    if (Variant.current().usesFabric()) {
      Held<SocketChannel> held =
          channel instanceof FarChannel far ? far.real : new Held.Here<>(channel);
      held.call(
          real -> {
            Await.until("the fabric is up", () -> stats().rowOf(real).path().equals("ucx"));
            return null;
          });
    }
  }

  private static synchronized ProcessStats stats() throws Exception {
    if (stats == null) {
      stats = ProcessStats.own();
    }
    return stats;
  }

  /** The channel must have read and written. */
  static synchronized void assertTakenBy(SocketChannel channel) throws Exception {
    if (channel instanceof FarChannel far) {
      far.real.call(
          real -> {
            assertTakenBy(real);
            return null;
          });
      return;
    }
    Variant variant = Variant.current();
    if (variant == Variant.JDK) {
      assertThat(channel.getClass().getModule()).isEqualTo(SocketChannel.class.getModule());
      return;
    }
    Row socket = stats().rowOf(channel);
    if (variant == Variant.TWO_HOSTS) {
      assertAccelerated(socket, "ucx", "ucx");
    } else if (variant == Variant.FABRIC) {
      // A few contracts are about loopback addresses, which never take the fabric.
      boolean loopback = channel.socket().getInetAddress().isLoopbackAddress();
      assertAccelerated(socket, loopback ? "shm" : "ucx", loopback ? "striding" : "ucx");
    } else if (variant.usesRings()) {
      assertAccelerated(socket, "shm", variant.ringName());
    } else {
      assertOnKernel(socket);
    }
  }

  private static void assertAccelerated(Row socket, String path, String ringName)
      throws IOException {
    assertThat(socket.path()).as("%s", socket).isEqualTo(path);
    assertThat(socket.get(Counter.RX_ACCELERATED_BYTES)).as("%s", socket).isPositive();
    assertThat(socket.get(Counter.TX_ACCELERATED_BYTES)).as("%s", socket).isPositive();
    assertThat(stats.read().openRows(Scope.RING))
        .filteredOn(ring -> ring.socketId() == socket.id())
        .extracting(Row::name)
        .containsOnly(ringName);
  }

  private static void assertOnKernel(Row socket) {
    assertThat(socket.path()).isEqualTo("kernel");
    assertThat(socket.reason()).isEqualTo(Reason.UPGRADE_OFF.key());
    assertThat(socket.get(Counter.RX_KERNEL_BYTES)).isPositive();
    assertThat(socket.get(Counter.TX_KERNEL_BYTES)).isPositive();
  }
}
