package io.ringway.reader.live;

import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Sum;
import io.ringway.internal.stats.Text;
import io.ringway.reader.output.Console;
import io.ringway.reader.output.Numbers;
import io.ringway.reader.source.Found;
import java.util.Locale;

/** The summary of a piped watch: a header, then one plain row an interval, as vmstat prints. */
final class RateLinePrinter implements Printer {
  private final Console console;
  private boolean headed;

  RateLinePrinter(Console console) {
    this.console = console;
  }

  @Override
  public void print(Found process, Sample sample) {
    if (!headed) {
      headed = true;
      line(
          "TIME",
          "RX_BYTES/S",
          "TX_BYTES/S",
          "RX_PACKETS/S",
          "TX_PACKETS/S",
          "ACCELERATED",
          "RX_DROPS/S",
          "EXHAUSTED/S",
          "ERRORS/S",
          "SOCKETS");
    }
    double all = sample.rate(Sum.RX_BYTES.key()) + sample.rate(Sum.TX_BYTES.key());
    double kernel =
        sample.rate(Counter.RX_KERNEL_BYTES.key()) + sample.rate(Counter.TX_KERNEL_BYTES.key());
    line(
        Numbers.clock(sample.time()),
        rate(sample, Sum.RX_BYTES.key()),
        rate(sample, Sum.TX_BYTES.key()),
        rate(sample, Sum.RX_PACKETS.key()),
        rate(sample, Sum.TX_PACKETS.key()),
        Text.percent(all - kernel, all),
        rate(sample, Sum.RX_DROPS.key()),
        rate(sample, Counter.POOL_FAILED_REQUESTS.key()),
        rate(sample, Counter.RING_ERROR_COMPLETIONS.key()),
        sample.snapshot().total(Counter.SOCKETS_OPEN));
  }

  private void line(Object... fields) {
    console.out().format(Locale.ROOT, "%-8s %14s %14s %12s %12s %11s %10s %11s %8s %7s%n", fields);
  }

  private static String rate(Sample sample, String key) {
    return sample.hasRates() ? Numbers.decimal(sample.rate(key)) : "-";
  }
}
