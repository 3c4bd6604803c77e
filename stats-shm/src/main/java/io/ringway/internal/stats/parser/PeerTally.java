package io.ringway.internal.stats.parser;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Sums the sockets of one reason by peer. Not thread-safe. */
public final class PeerTally {
  private static final int MAX_PEERS = 100;

  private final Map<String, Peer> byName = new HashMap<>();

  public void add(Peer more) {
    byName.merge(more.name(), more, Peer::plus);
  }

  /** The peers with the most bytes, largest first. */
  public List<Peer> largest() {
    return byName.values().stream()
        .sorted(
            Comparator.comparingLong(Peer::kernelBytes)
                .thenComparingLong(Peer::sockets)
                .reversed()
                .thenComparing(Peer::name))
        .limit(MAX_PEERS)
        .toList();
  }
}
