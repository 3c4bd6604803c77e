package io.ringway.reader.report;

import io.ringway.internal.stats.runlog.Region;
import io.ringway.internal.stats.runlog.RunLog.Interval;
import io.ringway.reader.output.Console;
import io.ringway.reader.output.Numbers;
import io.ringway.reader.output.Sparkline;
import io.ringway.reader.output.Table;
import io.ringway.reader.output.Table.Cell;
import io.ringway.reader.output.Table.Rank;
import io.ringway.reader.output.Terminal;
import io.ringway.reader.report.Report.Finding;
import io.ringway.reader.report.Report.Level;
import java.util.List;

/** A report as text and tables. */
public final class ReportText {
  private final Console console;
  private final Terminal terminal;
  private final int width;

  public ReportText(Console console) {
    this.console = console;
    terminal = console.terminal();
    width = terminal.size().columns();
  }

  public void print(Report report) {
    console.out().println(terminal.heading(report.title()));
    console.print(report.circumstances());
    console.out().println();
    for (Finding finding : report.findings()) {
      String headline = finding.headline();
      console.out().println(finding.level() == Level.PROBLEM ? terminal.alarm(headline) : headline);
      finding.details().forEach(detail -> console.printWrapped("  " + detail, width));
    }
    for (ReportSection section :
        ReportSection.of(report.log(), new Numbers(terminal.isInteractive()))) {
      Table table = table(section);
      if (section.region() == Region.TIMELINE) {
        List<Interval> timeline = report.log().timeline();
        table.text(
            "TREND",
            Rank.DETAIL,
            section.rows().stream().map(row -> new Cell(trend(timeline, row.get(0)))).toList());
      }
      console.print(List.of("", section.title()));
      // A long value wraps rather than vanishes.
      boolean whole = section.region() == Region.SETTINGS;
      console.print(table.lines(terminal, whole ? Integer.MAX_VALUE : width));
    }
  }

  private static Table table(ReportSection section) {
    Table table = new Table();
    for (int i = 0; i < section.headings().size(); i++) {
      int column = i;
      List<Cell> cells = section.rows().stream().map(row -> new Cell(row.get(column))).toList();
      if (column < section.textColumns()) {
        table.text(section.headings().get(column), Rank.ESSENTIAL, cells);
      } else {
        table.figures(section.headings().get(column), Rank.IMPORTANT, cells);
      }
    }
    return table;
  }

  /** The whole run in one sparkline, each bar the peak of the intervals that it stands for. */
  private static String trend(List<Interval> timeline, String key) {
    int bars = Math.min(timeline.size(), Sparkline.LENGTH);
    Sparkline sparkline = new Sparkline();
    String line = "";
    for (int bar = 0; bar < bars; bar++) {
      List<Interval> part =
          timeline.subList(bar * timeline.size() / bars, (bar + 1) * timeline.size() / bars);
      line = sparkline.extend(part.stream().mapToDouble(each -> each.rate(key)).max().orElse(0));
    }
    return line;
  }
}
