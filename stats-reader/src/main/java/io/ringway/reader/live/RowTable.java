package io.ringway.reader.live;

import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.CounterInfo;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.Scope;
import io.ringway.internal.stats.Sum;
import io.ringway.internal.stats.Text;
import io.ringway.internal.stats.parser.Row;
import io.ringway.internal.stats.report.Anomaly;
import io.ringway.reader.output.Numbers;
import io.ringway.reader.output.Records;
import io.ringway.reader.output.Table;
import io.ringway.reader.output.Table.Cell;
import io.ringway.reader.output.Table.Rank;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** Lays out the sockets, rings, pools or selectors of a sample. */
final class RowTable {
  private final Table table = new Table();
  private final Sample sample;
  private final List<Row> rows;
  private final Numbers numbers;

  private RowTable(Sample sample, List<Row> rows, Numbers numbers) {
    this.sample = sample;
    this.rows = rows;
    this.numbers = numbers;
  }

  static Table of(Sample sample, Scope scope, List<Row> rows, Numbers numbers) {
    RowTable layout = new RowTable(sample, rows, numbers);
    switch (scope) {
      case SOCKET -> layout.sockets();
      case RING -> layout.rings();
      case POOL -> layout.pools();
      case SELECTOR, PROCESS -> layout.selectors();
    }
    return layout.table;
  }

  private void sockets() {
    label("PROTO", Rank.DETAIL, Row::protocol);
    counter("RECV-Q", Rank.DETAIL, Counter.RX_QUEUED_BYTES.key());
    counter("SEND-Q", Rank.DETAIL, Counter.TX_QUEUED_BYTES.key());
    label("LOCAL", Rank.ESSENTIAL, row -> Text.address(row.local()));
    label("REMOTE", Rank.IMPORTANT, row -> Text.address(row.remote()));
    label("STATE", Rank.DETAIL, Row::state);
    label("PATH", Rank.USEFUL, Row::path);
    label(
        "REASON",
        Rank.IMPORTANT,
        row -> row.reason().equals(Reason.NONE.key()) ? "-" : row.reason());
    counter("RX", Rank.ESSENTIAL, Sum.RX_BYTES.key());
    counter("TX", Rank.ESSENTIAL, Sum.TX_BYTES.key());
    counter("RX_PACKETS", Rank.DETAIL, Sum.RX_PACKETS.key());
    counter("TX_PACKETS", Rank.DETAIL, Sum.TX_PACKETS.key());
    counter("RX_BLOCKED", Rank.DETAIL, Counter.RX_WOULD_BLOCK.key());
    counter("TX_BLOCKED", Rank.DETAIL, Counter.TX_WOULD_BLOCK.key());
  }

  private void rings() {
    label("PROTO", Rank.EMPTY, Row::protocol);
    label("LOCAL", Rank.ESSENTIAL, row -> Text.address(row.local()));
    label("REMOTE", Rank.IMPORTANT, row -> Text.address(row.remote()));
    label("MANAGER", Rank.DETAIL, Row::name);
    allCounters(Scope.RING);
  }

  private void pools() {
    label("POOL", Rank.ESSENTIAL, Row::name);
    allCounters(Scope.POOL);
    label("SETTING", Rank.DETAIL, Row::setting);
  }

  private void selectors() {
    label("SELECTOR", Rank.ESSENTIAL, row -> Long.toString(row.id()));
    allCounters(Scope.SELECTOR);
  }

  private void allCounters(Scope scope) {
    String prefix = Records.word(scope) + "_";
    for (CounterInfo counter : sample.snapshot().counters()) {
      String key = counter.key();
      if (counter.scope() == scope && !key.equals(Sum.RX_DROPS.key())) {
        String heading = key.startsWith(prefix) ? key.substring(prefix.length()) : key;
        counter(heading.toUpperCase(Locale.ROOT), Rank.USEFUL, key);
      }
    }
  }

  private void label(String heading, Rank rank, Function<Row, String> text) {
    table.text(heading, rank, rows.stream().map(text).map(Cell::new).toList());
  }

  private void counter(String heading, Rank rank, String key) {
    for (CounterInfo counter : sample.snapshot().counters()) {
      if (counter.key().equals(key)) {
        boolean asRate = sample.hasRates() && !counter.isGauge();
        boolean anomaly = Anomaly.isCountedBy(key);
        boolean empty = rank != Rank.ESSENTIAL && rows.stream().allMatch(row -> row.get(key) == 0);
        Function<Row, String> figure =
            row ->
                asRate
                    ? numbers.rate(counter, sample.rate(row, key))
                    : numbers.total(counter, row.get(key));
        table.figures(
            asRate ? heading + "/S" : heading,
            empty ? Rank.EMPTY : rank,
            rows.stream()
                .map(row -> new Cell(figure.apply(row), anomaly && row.get(key) > 0))
                .toList());
      }
    }
  }
}
