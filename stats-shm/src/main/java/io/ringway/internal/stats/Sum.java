package io.ringway.internal.stats;

import java.util.Locale;

/** Counters that readers derive by adding two others, which spares the data path a store. */
public enum Sum {
  RX_BYTES(Counter.RX_KERNEL_BYTES, Counter.RX_ACCELERATED_BYTES, "Bytes received on all paths."),
  TX_BYTES(Counter.TX_KERNEL_BYTES, Counter.TX_ACCELERATED_BYTES, "Bytes sent on all paths."),
  RX_PACKETS(
      Counter.RX_KERNEL_PACKETS,
      Counter.RX_ACCELERATED_PACKETS,
      "Reads or datagrams received on all paths."),
  TX_PACKETS(
      Counter.TX_KERNEL_PACKETS,
      Counter.TX_ACCELERATED_PACKETS,
      "Writes or datagrams sent on all paths."),
  RX_DROPS(
      Counter.RING_OUT_OF_BUFFER_DROPS,
      Counter.RING_SOFTWARE_DROPS,
      "Datagrams that Ringway dropped, for any cause.");

  final Counter first;
  final Counter second;
  private final String help;
  private final String key = name().toLowerCase(Locale.ROOT);

  Sum(Counter first, Counter second, String help) {
    this.first = first;
    this.second = second;
    this.help = help;
  }

  public String key() {
    return key;
  }

  CounterInfo info() {
    return new CounterInfo(key, first.scope(), first.kind(), first.unit(), help);
  }
}
