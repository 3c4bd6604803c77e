package io.ringway.internal.stats.report;

/**
 * What some sockets moved, such as all those to one peer.
 *
 * @param address the peer or the local port, or {@link #OTHERS} for what a full table left over
 */
public record Traffic(
    String protocol,
    String address,
    long sockets,
    long rxBytes,
    long txBytes,
    long acceleratedBytes) {
  public static final String OTHERS = "others";

  public long bytes() {
    return rxBytes + txBytes;
  }

  Traffic plus(Traffic more) {
    return new Traffic(
        protocol,
        address,
        sockets + more.sockets,
        rxBytes + more.rxBytes,
        txBytes + more.txBytes,
        acceleratedBytes + more.acceleratedBytes);
  }
}
