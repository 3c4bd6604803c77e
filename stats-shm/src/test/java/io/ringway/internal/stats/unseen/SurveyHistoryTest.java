package io.ringway.internal.stats.unseen;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.internal.stats.parser.Peer;
import io.ringway.internal.stats.parser.Snapshot.ReasonTally;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SurveyHistoryTest {
  private final SurveyHistory history = new SurveyHistory();

  @Test
  void closedConnectionKeepsItsLastFigures() {
    look(Map.of(1L, peer("a", 10)));
    look(Map.of(1L, peer("a", 30), 2L, peer("a", 5)));
    for (int i = 0; i < 3; i++) {
      look(Map.of());
      assertThat(tally().peers()).containsExactly(new Peer("tcp", "a", 0, 2, 35));
    }
  }

  @Test
  void connectionThatOneSurveySkipsOrFailsOnCountsOnce() {
    look(Map.of(1L, peer("a", 10)));
    history.add(Survey.impossible("no descriptors"));
    history.add(Survey.impossible("no descriptors"));
    look(Map.of());
    look(Map.of(1L, peer("a", 30)));
    assertThat(tally().peers()).containsExactly(peer("a", 30));
  }

  @Test
  void totalsStayWholeWhenThePeersAreTooMany() {
    for (long inode = 1; inode <= 3000; inode++) {
      look(Map.of(inode, peer("host" + inode, 2)));
    }
    assertThat(tally().sockets()).isEqualTo(3000);
    assertThat(tally().kernelBytes()).isEqualTo(6000);
  }

  private void look(Map<Long, Peer> sockets) {
    history.add(new Survey("no_agent", "advice", sockets, ""));
  }

  private ReasonTally tally() {
    return history.reasons().get(0);
  }

  private static Peer peer(String address, long bytes) {
    return new Peer("tcp", address, 0, 1, bytes);
  }
}
