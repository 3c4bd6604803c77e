package io.ringway.conformance.containers;

import static io.ringway.conformance.containers.Container.PORT;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Await;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.parser.Row;
import java.util.List;

/** A UDP socket in each of two containers, which send to each other by turns. */
final class Datagrams {
  /** Several times what it takes for a sender to ask for a ring. */
  private static final int LEAST_ROUND_TRIPS = 50;

  private final Container first;
  private final Container second;
  private final String firstAddress;
  private final String secondAddress;
  private int roundTrips;

  Datagrams(Container first, String firstHost, Container second, String secondHost)
      throws Exception {
    this.first = first;
    this.second = second;
    firstAddress = firstHost + ":" + PORT;
    secondAddress = secondHost + ":" + (PORT + 1);
    first.run("bind", firstAddress);
    second.run("bind", secondAddress);
  }

  void assertOnKernel(Reason reason) throws Exception {
    Await.until(
        "both give the reason " + reason.key(),
        () -> {
          roundTrip();
          return roundTrips >= LEAST_ROUND_TRIPS
              && rowOf(first).reason().equals(reason.key())
              && rowOf(second).reason().equals(reason.key());
        });
    for (Row row : List.of(rowOf(first), rowOf(second))) {
      assertThat(row.path()).isEqualTo("kernel");
      assertThat(row.get(Counter.RX_KERNEL_PACKETS)).isEqualTo(roundTrips);
      assertThat(row.get(Counter.TX_KERNEL_PACKETS)).isEqualTo(roundTrips);
    }
  }

  private void roundTrip() throws Exception {
    roundTrips++;
    first.run("send", secondAddress, "ping-" + roundTrips);
    second.run("receive", "ping-" + roundTrips);
    second.run("send", firstAddress, "pong-" + roundTrips);
    first.run("receive", "pong-" + roundTrips);
  }

  private static Row rowOf(Container container) throws Exception {
    return container.sockets().stream()
        .filter(row -> row.protocol().equals("udp"))
        .findFirst()
        .orElseThrow();
  }
}
