package io.ringway.internal.stats.unseen;

import io.ringway.internal.stats.parser.Peer;
import io.ringway.internal.stats.parser.Snapshot.ReasonTally;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * All the unseen connections that a process's surveys have found. The kernel forgets a connection
 * that closes, so each keeps the figures of the last survey that found it. Not thread-safe.
 */
public final class SurveyHistory {
  private static final int MAX_CLOSED_PEERS = 1024;

  /** Connections that the last survey missed. Most have closed, but a survey can skip one. */
  private final Map<Long, Peer> missing = new HashMap<>();

  private final Map<String, Peer> closed = new HashMap<>();
  private long otherSockets;
  private long otherBytes;
  private Survey last = Survey.impossible("");

  public void add(Survey survey) {
    if (survey.reason().isEmpty()) {
      return; // It failed, and says nothing of what has closed.
    }
    missing.keySet().removeAll(survey.sockets().keySet());
    missing.values().forEach(this::close);
    missing.clear();
    missing.putAll(last.sockets());
    missing.keySet().removeAll(survey.sockets().keySet());
    last = survey;
  }

  public List<ReasonTally> reasons() {
    List<Peer> all = new ArrayList<>(last.sockets().values());
    all.addAll(missing.values());
    all.addAll(closed.values());
    return last.tally(all).stream().map(this::withOthers).toList();
  }

  private void close(Peer peer) {
    if (closed.size() < MAX_CLOSED_PEERS || closed.containsKey(peer.name())) {
      closed.merge(peer.name(), peer, Peer::plus);
    } else {
      otherSockets += peer.sockets();
      otherBytes += peer.kernelBytes();
    }
  }

  private ReasonTally withOthers(ReasonTally listed) {
    long sockets = listed.sockets() + otherSockets;
    long bytes = listed.kernelBytes() + otherBytes;
    return new ReasonTally(listed.key(), listed.advice(), sockets, bytes, listed.peers());
  }
}
