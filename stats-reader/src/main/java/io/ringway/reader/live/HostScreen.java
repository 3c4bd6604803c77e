package io.ringway.reader.live;

import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.Text;
import io.ringway.internal.stats.parser.Row;
import io.ringway.internal.stats.parser.Snapshot.ReasonTally;
import io.ringway.reader.output.Numbers;
import io.ringway.reader.output.Table;
import io.ringway.reader.output.Table.Cell;
import io.ringway.reader.output.Table.Rank;
import io.ringway.reader.output.Terminal;
import io.ringway.reader.source.Failure;
import io.ringway.reader.source.Found;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;

/** Several processes on one screen, a row for each. */
final class HostScreen {
  private static final int LEAST_NAME_WIDTH = 10;
  private static final int LEAST_REASON_WIDTH = 12;
  private static final String HINT = "More about one: ringway-stats watch --pid PID";

  /** So that the rows which do not fit are the ones that matter least. */
  private static final Comparator<Activity> LOSING_THEN_BUSIEST =
      Comparator.comparing(Activity::isLosing)
          .thenComparingDouble(Activity::trafficRate)
          .reversed()
          .thenComparingLong(activity -> pid(activity.process()));

  private HostScreen() {}

  static List<String> lines(
      List<Activity> all, List<Failure> failures, Terminal terminal, Terminal.Size size) {
    int width = size.columns();
    List<String> lines = new ArrayList<>();
    lines.add(terminal.heading(Table.cut(Numbers.clock(Instant.now()) + "  " + sum(all), width)));
    if (!failures.isEmpty()) {
      String warning =
          "Cannot read "
              + (failures.size() == 1 ? "1 file or folder" : failures.size() + " files or folders")
              + ": see ringway-stats list";
      lines.add(terminal.alarm(Table.cut(warning, width)));
    }
    if (all.isEmpty()) {
      return lines;
    }
    lines.add("");
    int room = size.linesOfAFrame() - lines.size() - 1;
    int rows = all.size() <= room ? all.size() : Math.max(1, room - 1);
    List<Activity> sorted = all.stream().sorted(LOSING_THEN_BUSIEST).toList();
    lines.addAll(table(sorted.subList(0, rows), width).lines(terminal, width));
    if (rows < all.size()) {
      lines.add(Table.cut("Not shown: " + sum(sorted.subList(rows, all.size())), width));
    } else if (rows + 2 <= room && HINT.length() <= width) {
      lines.addAll(List.of("", HINT));
    }
    return lines;
  }

  /** "3 processes, 1.2 MiB/s, 97.0% accelerated, 1 with loss". */
  private static String sum(List<Activity> some) {
    if (some.isEmpty()) {
      return "No live process. Waiting for one to start.";
    }
    List<String> parts = new ArrayList<>();
    parts.add(some.size() + (some.size() == 1 ? " process" : " processes"));
    double traffic = some.stream().mapToDouble(Activity::trafficRate).sum();
    if (some.stream().anyMatch(activity -> activity.sample().hasRates())) {
      parts.add(Numbers.bytesPerSecond(traffic));
    }
    if (traffic > 0) {
      double accelerated = some.stream().mapToDouble(Activity::acceleratedRate).sum();
      parts.add(Text.percent(accelerated, traffic) + " accelerated");
    }
    long lossy = some.stream().filter(activity -> activity.losses() > 0).count();
    parts.add(lossy == 0 ? "no loss" : lossy + " with loss");
    long off = some.stream().filter(activity -> activity.totals().isSwitchedOff()).count();
    if (off > 0) {
      parts.add(off + " switched off");
    }
    return String.join(", ", parts);
  }

  private static Table table(List<Activity> rows, int width) {
    Table table =
        new Table()
            .figures("PID", Rank.ESSENTIAL, text(rows, row -> Long.toString(pid(row.process()))))
            .figures("TRAFFIC", Rank.IMPORTANT, text(rows, HostScreen::traffic))
            .figures(
                "ACCELERATED", Rank.IMPORTANT, rows.stream().map(HostScreen::accelerated).toList())
            .figures("LOSS", Rank.USEFUL, rows.stream().map(HostScreen::loss).toList())
            .figures("MEMORY", Rank.USEFUL, rows.stream().map(HostScreen::memory).toList());
    int reasonWidth =
        Math.max(
            LEAST_REASON_WIDTH, table.roomLeft(width - LEAST_NAME_WIDTH - Table.GAP.length(), 0));
    table.text("REASON", Rank.DETAIL, text(rows, row -> Table.cut(reason(row), reasonWidth)));
    int nameWidth = Math.max(LEAST_NAME_WIDTH, table.roomLeft(width, LEAST_NAME_WIDTH));
    return table.text("NAME", Rank.ESSENTIAL, text(rows, row -> name(row.process(), nameWidth)));
  }

  /** The one that {@code --pid} prefers. */
  private static long pid(Found process) {
    return process.hostPid().orElse(process.process().pid());
  }

  private static String traffic(Activity row) {
    return row.sample().hasRates() ? Numbers.bytesPerSecond(row.trafficRate()) : "-";
  }

  private static Cell accelerated(Activity row) {
    return row.totals().isSwitchedOff()
        ? new Cell("off", true)
        : new Cell(Text.percent(row.acceleratedRate(), row.trafficRate()));
  }

  private static Cell loss(Activity row) {
    return new Cell(Numbers.count(row.losses()), row.losses() > 0);
  }

  private static Cell memory(Activity row) {
    Row pool = row.fullestPool().orElse(null);
    return pool == null
        ? new Cell("-")
        : new Cell(
            Text.percent(
                (double) pool.get(Counter.POOL_IN_USE), (double) pool.get(Counter.POOL_SIZE)),
            row.isShortOf(pool));
  }

  /** It follows the name, since at 80 columns a column of its own would displace the reason. */
  private static String container(Found process) {
    if (!process.isInContainer()) {
      return "";
    }
    return "@" + (process.hostName().isEmpty() ? process.container() : process.hostName());
  }

  private static String reason(Activity row) {
    String key = row.mainReasonNow().map(ReasonTally::key).orElse("-");
    if (!key.equals(Reason.NONE.key())) {
      return key;
    }
    // Accelerated sockets use the kernel too, and have no reason of their own for it.
    return row.totals().total(Counter.RING_KERNEL_RETURNS) > 0 ? "short of memory" : "see explain";
  }

  /** A class that is too long loses its package first, which tells the least. */
  private static String name(Found process, int width) {
    String name = process.process().name();
    boolean isClass = name.matches(".*\\.\\p{Lu}[^.]*");
    String container = container(process);
    boolean shortened = isClass && name.length() + container.length() > width;
    return Table.cut(
        (shortened ? name.substring(name.lastIndexOf('.') + 1) : name) + container, width);
  }

  private static List<Cell> text(List<Activity> rows, Function<Activity, String> text) {
    return rows.stream().map(text).map(Cell::new).toList();
  }
}
