package io.ringway.reader.cli;

import static java.util.Objects.requireNonNullElse;

import io.ringway.reader.live.RowChoice;
import io.ringway.reader.live.RowChoice.Order;
import io.ringway.reader.live.RowChoice.View;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose and order rows. */
final class ViewOptions {
  @Option(
      names = {"-v", "--view"},
      paramLabel = "VIEW",
      description = "${COMPLETION-CANDIDATES}. Default: summary, or sockets with --port or --sort.")
  private @Nullable View view;

  @Option(
      names = "--port",
      paramLabel = "PORT",
      split = ",",
      converter = Converters.Port.class,
      description = "Only sockets and rings with this local or remote port. Totals stay whole.")
  private @Nullable Set<Integer> ports;

  @Option(
      names = "--sort",
      paramLabel = "ORDER",
      description =
          "opened (oldest first, the default) or rate (busiest first; by totals in show).")
  private @Nullable Order order;

  RowChoice choice() {
    View implied = ports == null && order == null ? View.SUMMARY : View.SOCKETS;
    return new RowChoice(
        requireNonNullElse(view, implied), ports, requireNonNullElse(order, Order.OPENED));
  }
}
