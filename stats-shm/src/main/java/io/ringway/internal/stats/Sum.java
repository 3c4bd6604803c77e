package io.ringway.internal.stats;

import java.util.List;
import java.util.Locale;

/** Counters that readers derive by adding others, which spares the data path a store. */
public enum Sum {
  RX_BYTES("Bytes received on all paths.", Counter.RX_KERNEL_BYTES, Counter.RX_ACCELERATED_BYTES),
  TX_BYTES("Bytes sent on all paths.", Counter.TX_KERNEL_BYTES, Counter.TX_ACCELERATED_BYTES),
  RX_PACKETS(
      "Reads or datagrams received on all paths.",
      Counter.RX_KERNEL_PACKETS,
      Counter.RX_ACCELERATED_PACKETS),
  TX_PACKETS(
      "Writes or datagrams sent on all paths.",
      Counter.TX_KERNEL_PACKETS,
      Counter.TX_ACCELERATED_PACKETS),
  RX_DROPS(
      "Datagrams lost on this host, in a ring or in the kernel, for any cause.",
      Counter.RING_OUT_OF_BUFFER_DROPS,
      Counter.RING_SOFTWARE_DROPS,
      Counter.RING_KERNEL_DROPS,
      Counter.RING_KERNEL_DISCARDS);

  /** All of one scope, kind and unit. An older segment may lack any but the first. */
  @SuppressWarnings("ImmutableEnumChecker") // The list is immutable.
  public final List<Counter> parts;

  private final String help;
  private final String key = name().toLowerCase(Locale.ROOT);

  Sum(String help, Counter... parts) {
    this.parts = List.of(parts);
    this.help = help;
  }

  public String key() {
    return key;
  }

  public CounterInfo info() {
    Counter first = parts.get(0);
    return new CounterInfo(key, first.scope(), first.kind(), first.unit(), help);
  }
}
