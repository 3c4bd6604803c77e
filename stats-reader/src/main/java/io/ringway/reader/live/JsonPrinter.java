package io.ringway.reader.live;

import io.ringway.internal.stats.Scope;
import io.ringway.internal.stats.parser.Row;
import io.ringway.reader.output.Console;
import io.ringway.reader.output.Records;
import io.ringway.reader.source.Found;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One object a sample. Totals are there in every view. */
record JsonPrinter(Console console, RowChoice view, boolean watching) implements Printer {
  @Override
  public void print(Found process, Sample sample) {
    Map<String, @Nullable Object> object = new LinkedHashMap<>();
    object.put("pid", process.process().pid());
    object.put("name", process.process().name());
    object.put("live", process.live());
    object.put("time", sample.time().toString());
    object.putAll(process.identity());
    object.put("totals", sample.snapshot().totals());
    if (watching) {
      object.put("interval_seconds", sample.seconds());
      object.put("rates", sample.rates());
    }
    for (Scope scope : view.scopes()) {
      object.put(
          Records.word(scope) + "s",
          view.rows(sample, scope).stream().map(row -> row(sample, row)).toList());
    }
    console.out().println(Records.json(object));
  }

  private Map<String, @Nullable Object> row(Sample sample, Row row) {
    Map<String, @Nullable Object> object = Records.labels(row);
    object.put("counters", row.counters());
    if (watching) {
      object.put("rates", sample.rates(row));
    }
    return object;
  }
}
