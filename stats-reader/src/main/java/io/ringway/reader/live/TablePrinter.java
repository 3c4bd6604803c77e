package io.ringway.reader.live;

import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.CounterInfo;
import io.ringway.internal.stats.Scope;
import io.ringway.internal.stats.Sum;
import io.ringway.internal.stats.Text;
import io.ringway.internal.stats.parser.Snapshot;
import io.ringway.internal.stats.report.Anomaly;
import io.ringway.internal.stats.report.Anomaly.Finding;
import io.ringway.reader.output.Console;
import io.ringway.reader.output.Numbers;
import io.ringway.reader.output.Sparkline;
import io.ringway.reader.output.Table;
import io.ringway.reader.output.Table.Cell;
import io.ringway.reader.output.Table.Rank;
import io.ringway.reader.output.Terminal;
import io.ringway.reader.source.Found;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A status and the view's tables: appended, or redrawn in place when watched on a terminal. */
final class TablePrinter implements Printer {
  private final Console console;
  private final Terminal terminal;
  private final RowChoice view;
  private final boolean watching;
  private final boolean redraws;
  private final Numbers numbers;
  private final Map<String, Sparkline> trends = new HashMap<>();

  TablePrinter(Console console, RowChoice view, boolean watching) {
    this.console = console;
    this.terminal = console.terminal();
    this.view = view;
    this.watching = watching;
    this.redraws = watching && terminal.isInteractive();
    this.numbers = new Numbers(terminal.isInteractive());
  }

  @Override
  public void print(Found process, Sample sample) {
    Terminal.Size size = terminal.size();
    List<String> lines = status(process, sample, size.columns());
    List<Table> tables = new ArrayList<>();
    if (view.hasSummary()) {
      tables.add(summary(sample));
    }
    for (Scope scope : view.scopes()) {
      tables.add(RowTable.of(sample, scope, view.rows(sample, scope), numbers));
    }
    for (Table table : tables) {
      lines.add("");
      lines.addAll(table.lines(terminal, size.columns()));
    }
    if (redraws) {
      console.out().print(Terminal.frame(lines, size));
    } else {
      console.print(lines);
      if (watching) {
        console.out().println();
      }
    }
  }

  private List<String> status(Found process, Sample sample, int width) {
    Snapshot snapshot = sample.snapshot().plus(process.survey().reasons());
    List<String> lines = new ArrayList<>();
    String title = Numbers.clock(sample.time()) + "  " + process.state() + "  " + process.title();
    lines.add(terminal.heading(Table.cut(title, width)));
    long unlisted = snapshot.total(Counter.SOCKETS_UNLISTED);
    double traffic = (double) snapshot.trafficBytes();
    String share =
        traffic > 0
            ? Text.percent((double) snapshot.acceleratedBytes(), traffic)
                + " of "
                + Text.bytes(traffic)
                + " accelerated"
            : "no traffic yet";
    String sockets =
        Text.count(snapshot.total(Counter.SOCKETS_OPEN), "socket")
            + " open"
            + (unlisted > 0 ? ", " + unlisted + " beyond the slot limit" : "");
    lines.add(Table.cut(share + ", " + sockets, width));
    for (Finding finding : Anomaly.findings(snapshot)) {
      String line =
          finding.anomaly().title() + ": " + finding.count() + " (see ringway-stats explain)";
      lines.add(terminal.alarm(Table.cut(line, width)));
    }
    return lines;
  }

  private Table summary(Sample sample) {
    Snapshot snapshot = sample.snapshot();
    List<CounterInfo> counters =
        snapshot.counters().stream().filter(counter -> deservesLine(counter, snapshot)).toList();
    Function<Function<CounterInfo, String>, List<Cell>> column =
        text ->
            counters.stream()
                .map(counter -> new Cell(text.apply(counter), isAlarming(counter, snapshot)))
                .toList();
    Table table =
        new Table()
            .text("COUNTER", Rank.ESSENTIAL, column.apply(CounterInfo::key))
            .figures(
                "TOTAL",
                Rank.IMPORTANT,
                column.apply(counter -> numbers.total(counter, snapshot.total(counter.key()))));
    if (sample.hasRates()) {
      table.figures(
          "PER_SECOND",
          Rank.IMPORTANT,
          column.apply(
              counter ->
                  counter.isGauge() ? "-" : numbers.rate(counter, sample.rate(counter.key()))));
    }
    if (sample.hasRates() && redraws) {
      table.text(
          "TREND",
          Rank.DETAIL,
          counters.stream().map(counter -> new Cell(trend(counter, sample))).toList());
    }
    return table;
  }

  /** A screen is short, so it leaves out what is zero; above other tables, all but the sums. */
  private boolean deservesLine(CounterInfo counter, Snapshot snapshot) {
    return !redraws
        || Arrays.stream(Sum.values()).anyMatch(sum -> sum.key().equals(counter.key()))
        || (view.scopes().isEmpty()
            && counter.scope() != Scope.PROCESS
            && snapshot.total(counter.key()) != 0);
  }

  private String trend(CounterInfo counter, Sample sample) {
    return counter.isGauge()
        ? ""
        : trends
            .computeIfAbsent(counter.key(), key -> new Sparkline())
            .extend(sample.rate(counter.key()));
  }

  private static boolean isAlarming(CounterInfo counter, Snapshot snapshot) {
    return Anomaly.isCountedBy(counter.key()) && snapshot.total(counter.key()) > 0;
  }
}
