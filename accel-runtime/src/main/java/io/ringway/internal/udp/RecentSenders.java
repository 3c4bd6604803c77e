package io.ringway.internal.udp;

import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Remembers where kernel datagrams came from, in bounded space and with no allocation. */
final class RecentSenders {
  private static final int PLACES = 256;
  private static final long NEWS_INTERVAL_NANOS = 1_000_000_000;

  /** Read by other threads with no lock: an address is immutable, and a miss only delays. */
  private final @Nullable InetSocketAddress[] places = new InetSocketAddress[PLACES];

  private @Nullable InetSocketAddress last;
  private int datagramsUntilNews;
  private boolean hasNews;
  private long nextNewsNanos = System.nanoTime();

  RecentSenders(int datagramsUntilNews) {
    this.datagramsUntilNews = datagramsUntilNews;
  }

  /** For the receiving thread. Returns whether the devices should be told. */
  @SuppressWarnings("ReferenceEquality") // The JDK repeats the object for a repeated sender.
  boolean note(InetSocketAddress sender) {
    if (sender != last) {
      last = sender;
      places[sender.hashCode() & (PLACES - 1)] = sender;
      hasNews = true;
    }
    if (datagramsUntilNews > 1) {
      datagramsUntilNews--;
      return false;
    }
    if (!hasNews || System.nanoTime() - nextNewsNanos < 0) {
      return false;
    }
    hasNews = false;
    nextNewsNanos = System.nanoTime() + NEWS_INTERVAL_NANOS;
    return true;
  }

  List<InetSocketAddress> list() {
    List<InetSocketAddress> senders = new ArrayList<>();
    for (InetSocketAddress sender : places) {
      if (sender != null) {
        senders.add(sender);
      }
    }
    return senders;
  }
}
