package io.ringway.reader.cli;

import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Text;
import io.ringway.internal.stats.parser.Snapshot;
import io.ringway.reader.output.Console;
import io.ringway.reader.output.Records;
import io.ringway.reader.output.Table;
import io.ringway.reader.output.Table.Cell;
import io.ringway.reader.output.Table.Rank;
import io.ringway.reader.source.Contents;
import io.ringway.reader.source.Failure;
import io.ringway.reader.source.Found;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;

@Command(name = "list", description = "Lists the processes that have a segment, live or dead.")
public final class ListCommand implements Callable<Integer> {
  private static final List<String> CSV_COLUMNS =
      Records.withIdentity("pid", "name", "live", "started", "file");

  /** The most that names take from the other columns. */
  private static final int NAME_WIDTH = 20;

  private record Entry(Found found, Snapshot snapshot) {
    Instant started() {
      return Instant.ofEpochMilli(found.process().startMillis()).truncatedTo(ChronoUnit.SECONDS);
    }

    String state() {
      return found.live() && snapshot.isSwitchedOff() ? "off" : found.state();
    }

    Map<String, @Nullable Object> fields() {
      Map<String, @Nullable Object> fields = new LinkedHashMap<>();
      fields.put("pid", found.process().pid());
      fields.put("name", found.process().name());
      fields.put("live", found.live());
      fields.put("started", started().toString());
      fields.put("file", found.file().path().toString());
      fields.putAll(found.identity());
      fields.put("totals", snapshot.totals());
      return fields;
    }
  }

  private final Console console;
  @Mixin private FolderOption folder = new FolderOption();
  @Mixin private FormatOption output = new FormatOption();

  public ListCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws Failure {
    Contents contents = folder.read();
    List<Entry> entries = new ArrayList<>();
    for (Found found : contents.found()) {
      try {
        entries.add(new Entry(found, found.readWithUnseen()));
      } catch (Failure damaged) {
        contents.failures().add(damaged);
      }
    }
    switch (output.format) {
      case TABLE -> printTable(entries);
      case JSON -> entries.forEach(entry -> console.out().println(Records.json(entry.fields())));
      case CSV -> {
        console.out().println(Records.csvHeader(CSV_COLUMNS));
        entries.forEach(entry -> console.out().println(Records.csv(CSV_COLUMNS, entry.fields())));
      }
    }
    contents.failures().forEach(failure -> console.warn(String.valueOf(failure.getMessage())));
    FolderOption.skipped(contents).ifPresent(console::warn);
    if (entries.isEmpty() && contents.failures().isEmpty()) {
      console.warn("no stats segments in " + folder.folders());
    }
    return contents.failures().isEmpty() ? ExitCode.OK : ExitCode.SOFTWARE;
  }

  private void printTable(List<Entry> entries) {
    if (entries.isEmpty()) {
      return;
    }
    Table table =
        new Table()
            .figures("PID", Rank.ESSENTIAL, cells(entries, entry -> entry.found().process().pid()));
    if (entries.stream().anyMatch(entry -> entry.found().isInContainer())) {
      table
          .figures("HOST_PID", Rank.ESSENTIAL, identities(entries, "host_pid"))
          .text("HOSTNAME", Rank.ESSENTIAL, identities(entries, "hostname"))
          .figures("PID_NAMESPACE", Rank.USEFUL, identities(entries, "pid_namespace"));
    }
    if (entries.stream().anyMatch(entry -> entry.found().isAnotherUsers())) {
      table.figures("UID", Rank.IMPORTANT, identities(entries, "uid"));
    }
    table
        .text("STATE", Rank.ESSENTIAL, cells(entries, Entry::state))
        .text("STARTED", Rank.DETAIL, cells(entries, Entry::started))
        .figures(
            "SOCKETS",
            Rank.DETAIL,
            cells(entries, entry -> entry.snapshot().total(Counter.SOCKETS_OPEN)))
        .figures(
            "ACCELERATED",
            Rank.IMPORTANT,
            cells(
                entries,
                entry ->
                    Text.percent(
                        (double) entry.snapshot().acceleratedBytes(),
                        (double) entry.snapshot().trafficBytes())))
        .text("NAME", Rank.ESSENTIAL, cells(entries, entry -> entry.found().process().name()));
    console.print(table.lines(console.terminal(), width(table, entries)));
  }

  /** What identifies a process wraps rather than vanishes, and a long name displaces no column. */
  private int width(Table table, List<Entry> entries) {
    if (!console.terminal().isInteractive()) {
      return Integer.MAX_VALUE;
    }
    int longestName =
        entries.stream().mapToInt(entry -> entry.found().process().name().length()).max().orElse(0);
    int overhang = Math.max(0, longestName - NAME_WIDTH);
    return Math.max(console.terminal().size().columns() + overhang, table.essentialWidth());
  }

  private static List<Cell> identities(List<Entry> entries, String key) {
    return cells(entries, entry -> Objects.toString(entry.found().identity().get(key), "-"));
  }

  private static List<Cell> cells(List<Entry> entries, Function<Entry, Object> value) {
    return entries.stream().map(entry -> new Cell(value.apply(entry).toString())).toList();
  }
}
