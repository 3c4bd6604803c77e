package io.ringway.benchmarks.suite.row;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.benchmarks.suite.pair.Contender;
import io.ringway.benchmarks.suite.pair.Pair;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class RowsTest {
  private final List<Row> rows = Rows.all();

  @Test
  void bothSidesOfEveryRowShareAHeatAndNoPairRunsTwice() {
    List<Set<Pair>> heats = Runner.heats(rows);

    assertThat(heats.stream().flatMap(Set::stream)).doesNotHaveDuplicates();
    assertThat(rows)
        .allMatch(
            row ->
                heats.stream()
                    .anyMatch(
                        heat ->
                            heat.contains(row.ours().pair()) && heat.contains(row.peer().pair())));
  }

  @Test
  void bothSidesOfEveryRowTakeAsManyTurns() {
    assertThat(rows).allMatch(row -> row.ours().turnsInRound() == row.peer().turnsInRound());
  }

  @Test
  void theHeadlinesLeaveOutARowAgainstTheFloorThatSharesTheirId() {
    assertThat(Headlines.among(rows))
        .filteredOn(row -> row.id().equals("large-writes"))
        .extracting(row -> row.peer().name())
        .containsExactly("JDK 64 KiB writes");
  }

  @Test
  void noTwoContendersShareAFile() {
    assertThat(
            rows.stream()
                .flatMap(row -> row.contenders().stream())
                .distinct()
                .map(Contender::fileName))
        .doesNotHaveDuplicates();
  }
}
