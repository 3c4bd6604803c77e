package io.ringway.reader.live;

import io.ringway.internal.stats.parser.Peer;
import io.ringway.internal.stats.unseen.Survey;
import java.util.HashMap;
import java.util.Map;

/**
 * The sockets that Ringway does not carry, and how fast each has moved bytes since the last survey.
 *
 * @param rates by inode
 */
record UnseenTraffic(Survey survey, long nanoTime, Map<Long, Double> rates) {
  static UnseenTraffic first(Survey survey, long nanoTime) {
    return new UnseenTraffic(survey, nanoTime, Map.of());
  }

  /** Compares socket by socket, since one that closes takes its bytes out of the survey's sum. */
  UnseenTraffic next(Survey later, long laterNanos) {
    double seconds = Math.max(1, laterNanos - nanoTime) / 1e9;
    Map<Long, Double> laterRates = new HashMap<>();
    later
        .sockets()
        .forEach(
            (inode, socket) -> {
              Peer before = survey.sockets().get(inode);
              // A socket that an incomplete survey lacked may be old, and its bytes with it.
              if (before != null || survey.gap().isEmpty()) {
                long moved = socket.kernelBytes() - (before == null ? 0 : before.kernelBytes());
                laterRates.put(inode, Math.max(0, moved) / seconds);
              }
            });
    return new UnseenTraffic(later, laterNanos, laterRates);
  }

  double rate() {
    return rates.values().stream().mapToDouble(Double::doubleValue).sum();
  }
}
