package io.ringway.reader.cli;

import io.ringway.internal.stats.Text;
import io.ringway.internal.stats.format.ErrorEntry;
import io.ringway.internal.stats.format.SegmentException;
import io.ringway.reader.output.Console;
import io.ringway.reader.output.Records;
import io.ringway.reader.output.Table;
import io.ringway.reader.output.Table.Cell;
import io.ringway.reader.output.Table.Rank;
import io.ringway.reader.source.Failure;
import io.ringway.reader.source.Found;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;

@Command(name = "errors", description = "Lists a process's latest errors, oldest first.")
public final class ErrorsCommand implements Callable<Integer> {
  private static final List<String> CSV_COLUMNS =
      Records.withIdentity(
          "pid", "number", "time", "socket_id", "local", "remote", "syndrome", "source", "detail");
  private static final List<String> TABLE_COLUMNS =
      List.of("number", "time", "socket_id", "local", "syndrome", "source", "detail");

  private final Console console;
  @Mixin private ProcessOptions process = new ProcessOptions();
  @Mixin private FormatOption output = new FormatOption();

  public ErrorsCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws Failure {
    Found found = process.choose();
    List<Map<String, @Nullable Object>> records;
    try {
      records = found.file().errors().stream().map(entry -> fields(found, entry)).toList();
    } catch (SegmentException e) {
      throw new Failure(found.file().path(), e);
    }
    switch (output.format) {
      case TABLE -> printTable(found, records);
      case JSON -> records.forEach(record -> console.out().println(Records.json(record)));
      case CSV -> {
        console.out().println(Records.csvHeader(CSV_COLUMNS));
        records.forEach(record -> console.out().println(Records.csv(CSV_COLUMNS, record)));
      }
    }
    return ExitCode.OK;
  }

  private static Map<String, @Nullable Object> fields(Found found, ErrorEntry entry) {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    fields.put("pid", found.process().pid());
    fields.put("number", entry.number());
    fields.put("time", entry.time().toString());
    fields.put("socket_id", entry.socketId() == 0 ? null : entry.socketId());
    fields.put("local", entry.local() == null ? null : Text.address(entry.local()));
    fields.put("remote", entry.remote() == null ? null : Text.address(entry.remote()));
    fields.put("syndrome", entry.syndrome());
    fields.put("source", entry.source().isKnown() ? entry.source().toString() : null);
    fields.put("detail", entry.detail());
    fields.putAll(found.identity());
    return fields;
  }

  private void printTable(Found found, List<Map<String, @Nullable Object>> records) {
    if (records.isEmpty()) {
      console.out().println(found.title() + " has recorded no errors.");
      return;
    }
    Table table = new Table();
    for (String key : TABLE_COLUMNS) {
      table.text(
          key.replace("_id", "").toUpperCase(Locale.ROOT),
          Rank.ESSENTIAL,
          records.stream()
              .map(record -> new Cell(Objects.toString(record.get(key), "-")))
              .toList());
    }
    // A long line wraps, so that an address is always there in whole.
    console.print(table.lines(console.terminal(), Integer.MAX_VALUE));
  }
}
