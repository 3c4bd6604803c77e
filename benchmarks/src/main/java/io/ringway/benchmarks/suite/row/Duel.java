package io.ringway.benchmarks.suite.row;

import io.ringway.benchmarks.suite.pair.Round;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The two contenders of a row, taking short turns back to back. They may be one and the same. */
final class Duel {
  /** Runs a contender for one turn; empty if it is out of play. */
  interface Turn {
    Optional<Round> take(Outcome side) throws InterruptedException;
  }

  private final Outcome ours;
  private final Outcome peer;
  private boolean oursFirst;

  Duel(Outcome ours, Outcome peer) {
    this.ours = ours;
    this.peer = peer;
  }

  List<Outcome> sides() {
    return ours.equals(peer) ? List.of(ours) : List.of(ours, peer);
  }

  /** Each side goes first in every other pair of turns, so that a steady drift favours neither. */
  void playRound(Turn turn) throws InterruptedException {
    List<Round> ourTurns = new ArrayList<>();
    List<Round> peerTurns = new ArrayList<>();
    for (int i = 0; i < ours.contender.turnsInRound(); i++) {
      if (oursFirst) {
        turn.take(ours).ifPresent(ourTurns::add);
      }
      if (!ours.equals(peer)) {
        turn.take(peer).ifPresent(peerTurns::add);
      }
      if (!oursFirst) {
        turn.take(ours).ifPresent(ourTurns::add);
      }
      oursFirst = !oursFirst;
    }
    if (!ourTurns.isEmpty()) {
      ours.addRound(ourTurns, peer.contender);
    }
    if (!peerTurns.isEmpty()) {
      peer.addRound(peerTurns, ours.contender);
    }
  }
}
