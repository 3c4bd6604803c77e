package io.ringway.internal.tcp;

import io.ringway.internal.os.Linux;
import io.ringway.internal.spi.Fingerprint;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.OptionalInt;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Finds the timestamp of a connection's SYN, which both ends can know without privilege. The
 * server's kernel has kept the SYN. The client counts back from its socket's clock, which ticks
 * once a millisecond from an offset of the kernel's choosing.
 */
final class SynWitness {
  /** For the clock's rounding, twice, and for its lowest bit, which Linux uses as a flag. */
  private static final int SLACK_MILLIS = 2;

  private static final int IPV6_HEADER_BYTES = 40;
  private static final int TCP_HEADER_BYTES = 20;
  private static final int IPPROTO_TCP = 6;
  private static final int OPTION_END = 0;
  private static final int OPTION_NOTHING = 1;
  private static final int OPTION_TIMESTAMPS = 8;

  private final KernelSocket kernel;
  private final InetSocketAddress client;
  private final @Nullable ConnectTimer connect;

  // Guarded by the monitor. The kernel gives its SYN just once.
  private boolean asked;
  private boolean known;
  private int earliest;
  private int latest;

  /** A server has no timer. */
  SynWitness(KernelSocket kernel, InetSocketAddress client, @Nullable ConnectTimer connect) {
    this.kernel = kernel;
    this.client = client;
    this.connect = connect;
    if (connect != null) {
      connect.onEstablished();
    }
  }

  synchronized @Nullable Fingerprint fingerprint(Linux linux) {
    int fd = kernel.descriptor();
    Linux.TcpCounts counts = kernel.isOpen() ? linux.countsIfEstablishedWithTimestamps(fd) : null;
    if (counts != null && !asked) {
      asked = true;
      known = connect == null ? readSyn(linux.takeSavedSyn(fd)) : countBack(linux, fd, connect);
    }
    // Open afterwards means that the number was still this socket's.
    if (counts == null || !known || !kernel.isOpen()) {
      return null;
    }
    long syn = connect == null ? 0 : 1; // A client counts its SYN as acknowledged.
    return new Fingerprint(
        client,
        earliest,
        latest,
        (int) (counts.acknowledged() - syn),
        (int) counts.received(),
        (int) counts.sent());
  }

  private boolean countBack(Linux linux, int fd, ConnectTimer timer) {
    long before = System.nanoTime();
    OptionalInt now = linux.timestampNow(fd);
    long after = System.nanoTime();
    earliest =
        now.orElse(0)
            - (int) TimeUnit.NANOSECONDS.toMillis(after - timer.beganNanos())
            - SLACK_MILLIS;
    latest =
        now.orElse(0)
            - (int) TimeUnit.NANOSECONDS.toMillis(before - timer.endedNanos())
            + SLACK_MILLIS;
    return now.isPresent() && timer.isKnown();
  }

  private boolean readSyn(byte[] headers) {
    OptionalInt timestamp = timestampOf(headers);
    earliest = timestamp.orElse(0);
    latest = earliest;
    return timestamp.isPresent();
  }

  /** Takes the IP and TCP headers of a SYN, which came from the network. */
  static OptionalInt timestampOf(byte[] headers) {
    if (headers.length < IPV6_HEADER_BYTES) {
      return OptionalInt.empty();
    }
    boolean ipv6 = headers[0] >> 4 == 6;
    if (ipv6 && headers[6] != IPPROTO_TCP) {
      return OptionalInt.empty(); // It has extension headers.
    }
    int at = (ipv6 ? IPV6_HEADER_BYTES : 4 * (headers[0] & 0xf)) + TCP_HEADER_BYTES;
    while (at + 2 + Integer.BYTES <= headers.length && headers[at] != OPTION_END) {
      if (headers[at] == OPTION_TIMESTAMPS) {
        return OptionalInt.of(ByteBuffer.wrap(headers).getInt(at + 2));
      }
      at += headers[at] == OPTION_NOTHING ? 1 : Math.max(2, headers[at + 1] & 0xff);
    }
    return OptionalInt.empty();
  }
}
