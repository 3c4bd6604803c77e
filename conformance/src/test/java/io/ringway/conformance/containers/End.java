package io.ringway.conformance.containers;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.parser.Row;
import java.net.InetSocketAddress;
import java.util.Optional;

/** A connected socket of a {@link Tenant}'s. */
final class End {
  final Container container;
  final int number;
  final InetSocketAddress local;
  final InetSocketAddress remote;

  End(Container container, String reply) {
    assertThat(reply).matches("\\d+ \\S+ \\S+");
    String[] words = reply.split(" ", -1);
    this.container = container;
    number = Integer.parseInt(words[0]);
    local = Tenant.address(words[1]);
    remote = Tenant.address(words[2]);
  }

  /** Empty until the socket has made a few calls. */
  Optional<Row> row() throws Exception {
    return container.stats().connections().stream()
        .filter(row -> local.equals(row.local()) && remote.equals(row.remote()))
        .reduce((older, newer) -> newer);
  }

  long count(Counter counter) throws Exception {
    return row().map(row -> row.get(counter)).orElse(0L);
  }

  boolean has(Reason reason) throws Exception {
    return row().filter(row -> row.reason().equals(reason.key())).isPresent();
  }

  boolean hasLink() throws Exception {
    return has(Reason.RING_READY) || row().filter(row -> row.path().equals("shm")).isPresent();
  }

  boolean isAcceleratedBothWays() throws Exception {
    return count(Counter.RX_ACCELERATED_BYTES) > 0 && count(Counter.TX_ACCELERATED_BYTES) > 0;
  }

  String describe() throws Exception {
    String route = row().map(row -> row.path() + ", " + row.reason()).orElse("unlisted");
    return "%s to %s (%s)".formatted(local, remote, route);
  }
}
