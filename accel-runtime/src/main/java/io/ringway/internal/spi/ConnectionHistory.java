package io.ringway.internal.spi;

import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.writer.Slot;

/**
 * Remembers the server ports whose connections have lately all been long enough to gain from a
 * link. The next one there need not first prove that it is. Any thread may call any method: a race,
 * or two ports that share a place, only spoils a guess.
 */
public final class ConnectionHistory {
  /** A wrong guess costs about what a right one saves, so mixed traffic must seldom get one. */
  private static final int LONG_ONES_IN_A_ROW = 8;

  private static final int PORTS = 1024;

  private final byte[] runs = new byte[PORTS];

  /** A long connection makes twice the reads and writes that come before an upgrade. */
  public void onClosed(Connection connection, int operationsBeforeUpgrade) {
    Slot counters = connection.counters();
    long operations =
        counters.get(Counter.RX_KERNEL_PACKETS)
            + counters.get(Counter.TX_KERNEL_PACKETS)
            + counters.get(Counter.RX_ACCELERATED_PACKETS)
            + counters.get(Counter.TX_ACCELERATED_PACKETS);
    boolean wasLong = operations >= 2L * operationsBeforeUpgrade;
    int place = placeOf(connection);
    runs[place] = (byte) (wasLong ? Math.min(runs[place] + 1, LONG_ONES_IN_A_ROW) : 0);
  }

  public boolean expectsToLast(Connection connection) {
    return runs[placeOf(connection)] == LONG_ONES_IN_A_ROW;
  }

  private static int placeOf(Connection connection) {
    return (connection.isClient() ? connection.remoteAddress() : connection.localAddress())
            .getPort()
        % PORTS;
  }
}
