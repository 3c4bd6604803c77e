package io.ringway.conformance.harness;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.parser.Row;
import java.net.SocketAddress;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Checks the path that a connection of this JVM takes, since a fallback to the kernel would pass
 * every test. It knows a connection by its addresses alone, and so serves every kind of socket.
 */
public final class Routes {
  /** Far more calls than any socket makes before the stats list it. */
  private static final int GREETINGS_TO_BE_LISTED = 100;

  private static ProcessStats stats;

  private Routes() {}

  /** Repeats an exchange in both directions until both ends are on this variant's path. */
  public static void prove(SocketAddress client, SocketAddress server, Background.Action greeting)
      throws Exception {
    if (Variant.current() == Variant.JDK) {
      greeting.run();
      return;
    }
    AtomicInteger greetings = new AtomicInteger();
    Await.until(
        "the connection from " + client + " takes the path of " + Variant.current(),
        () -> {
          greeting.run();
          if (greetings.incrementAndGet() < GREETINGS_TO_BE_LISTED
              && !(isListed(client, server) && isListed(server, client))) {
            return false;
          }
          return isOnPath(stats().rowOf(client, server)) && isOnPath(stats().rowOf(server, client));
        });
  }

  /** Runs an action that must receive at least so many bytes by ring, if this variant has rings. */
  public static void assertReceivesByRing(long bytes, Background.Action action) throws Exception {
    if (!Variant.current().usesRings()) {
      action.run();
      return;
    }
    long before = stats().read().total(Counter.RX_ACCELERATED_BYTES);
    action.run();
    // An event loop may hand the bytes over before it has counted them.
    Await.until(
        bytes + " bytes are counted on rings",
        () -> stats().read().total(Counter.RX_ACCELERATED_BYTES) - before >= bytes);
  }

  public static synchronized ProcessStats stats() throws Exception {
    if (stats == null) {
      stats = ProcessStats.own();
    }
    return stats;
  }

  private static boolean isListed(SocketAddress local, SocketAddress remote) throws Exception {
    return stats().connections().stream()
        .anyMatch(row -> local.equals(row.local()) && remote.equals(row.remote()));
  }

  private static boolean isOnPath(Row socket) {
    if (Variant.current().usesRings()) {
      return socket.path().equals("shm")
          && socket.get(Counter.RX_ACCELERATED_BYTES) > 0
          && socket.get(Counter.TX_ACCELERATED_BYTES) > 0;
    }
    assertThat(socket.path()).isEqualTo("kernel");
    assertThat(socket.reason()).isEqualTo(Reason.UPGRADE_OFF.key());
    return socket.get(Counter.RX_KERNEL_BYTES) > 0 && socket.get(Counter.TX_KERNEL_BYTES) > 0;
  }
}
