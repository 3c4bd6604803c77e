package io.ringway.reader.live;

import io.ringway.internal.stats.CounterInfo;
import io.ringway.internal.stats.Scope;
import io.ringway.internal.stats.parser.Row;
import io.ringway.reader.output.Console;
import io.ringway.reader.output.Records;
import io.ringway.reader.source.Found;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One header, then a line for the process or for each row. Fields that do not apply are empty. */
final class CsvPrinter implements Printer {
  private static final String RATE_SUFFIX = "_per_second";

  private final Console console;
  private final RowChoice view;
  private final boolean watching;
  private final Set<String> columns = new LinkedHashSet<>();

  CsvPrinter(Console console, RowChoice view, boolean watching) {
    this.console = console;
    this.view = view;
    this.watching = watching;
  }

  @Override
  public void print(Found process, Sample sample) {
    if (columns.isEmpty()) {
      chooseColumns(sample.snapshot().counters());
      columns.addAll(Found.IDENTITY);
      console.out().println(Records.csvHeader(columns));
    }
    if (view.hasSummary()) {
      Map<String, @Nullable Object> fields = new HashMap<>(sample.snapshot().totals());
      fields.put("name", process.process().name());
      print(process, sample, Scope.PROCESS, fields, sample.rates());
    }
    for (Scope scope : view.scopes()) {
      for (Row row : view.rows(sample, scope)) {
        Map<String, @Nullable Object> fields = Records.labels(row);
        fields.putAll(row.counters());
        print(process, sample, scope, fields, sample.rates(row));
      }
    }
  }

  private void print(
      Found process,
      Sample sample,
      Scope scope,
      Map<String, @Nullable Object> fields,
      Map<String, Double> rates) {
    fields.put("time", sample.time());
    fields.put("pid", sample.snapshot().process().pid());
    fields.putAll(process.identity());
    fields.put("scope", Records.word(scope));
    fields.put("interval_seconds", sample.seconds());
    rates.forEach((key, rate) -> fields.put(key + RATE_SUFFIX, rate));
    console.out().println(Records.csv(columns, fields));
  }

  private void chooseColumns(List<CounterInfo> all) {
    columns.addAll(List.of("time", "pid", "scope"));
    if (view.hasSummary()) {
      columns.add("name");
    }
    view.scopes().forEach(scope -> columns.addAll(Records.labelKeys(scope)));
    List<CounterInfo> counters =
        all.stream()
            .filter(counter -> view.hasSummary() || view.scopes().contains(counter.scope()))
            .toList();
    counters.forEach(counter -> columns.add(counter.key()));
    if (watching) {
      columns.add("interval_seconds");
      counters.stream()
          .filter(counter -> !counter.isGauge())
          .forEach(counter -> columns.add(counter.key() + RATE_SUFFIX));
    }
  }
}
