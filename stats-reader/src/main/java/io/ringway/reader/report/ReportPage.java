package io.ringway.reader.report;

import io.ringway.internal.stats.parser.Snapshot;
import io.ringway.internal.stats.runlog.RunLog;
import io.ringway.reader.output.Numbers;
import io.ringway.reader.output.Records;
import io.ringway.reader.report.Report.Finding;
import java.util.List;

/** A report as one page that loads nothing and runs nothing. All text goes through one method. */
public final class ReportPage {
  private static final String HEAD =
      """
      <!DOCTYPE html>
      <html lang="en">
      <meta charset="utf-8">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
      <style>
      :root { color-scheme: light dark; --faint: #8884; --rx: #2f7ed8; --tx: #e08214; }
      body { font: 15px/1.5 system-ui, sans-serif; max-width: 52rem; margin: 2rem auto; padding: 0 1rem; }
      h1, p, td, strong { overflow-wrap: anywhere; }
      h1 { font-size: 1.5rem; margin: 0 0 .25rem; }
      h2 { font-size: 1.1rem; margin: 2rem 0 .5rem; }
      p { margin: 0; opacity: .8; }
      .finding { border-left: 4px solid #888; background: #8881; padding: .4rem .8rem; margin: .4rem 0; }
      .problem { border-color: #d33; background: #d331; }
      .good { border-color: #2a9d5c; }
      .scroll { overflow-x: auto; }
      table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums; }
      th { font-size: .75rem; opacity: .7; }
      th, td { text-align: left; padding: .2rem .6rem; border-bottom: 1px solid var(--faint); }
      td:first-child { min-width: 9rem; }
      .figure { text-align: right; white-space: nowrap; }
      svg { display: block; width: 100%; min-width: 36rem; margin-bottom: .75rem; }
      svg text { font-size: 12px; fill: currentColor; }
      svg line { stroke: var(--faint); }
      .rx { color: var(--rx); } .tx { color: var(--tx); }
      svg rect { fill: currentColor; }
      svg path { fill: none; stroke: currentColor; stroke-width: 2; }
      svg path.tx { stroke-dasharray: 6 3; }
      .accelerated { color: #1b8a5a; } .kernel { color: #a371d0; }
      svg path.area { fill: currentColor; stroke: none; }
      .caveat { font-size: .85rem; margin-bottom: 1rem; }
      </style>
      """;
  private static final String UNSEEN_NOTE =
      "<p class=\"caveat\">The charts leave out the sockets that Ringway does not carry.</p>\n";

  private final StringBuilder html = new StringBuilder(HEAD);

  private ReportPage() {}

  public static String of(Report report) {
    ReportPage page = new ReportPage();
    page.element("title", "", "Ringway run: " + report.title());
    page.element("h1", "", report.title());
    report.circumstances().forEach(line -> page.element("p", "", line));
    page.element("h2", "", "Findings");
    report.findings().forEach(page::finding);
    for (ReportSection section : ReportSection.of(report.log(), new Numbers(true))) {
      page.element("h2", "", section.title());
      page.html.append("<div class=\"scroll\">\n").append(charts(section, report.log()));
      page.table(section);
      page.html.append("</div>\n");
    }
    return page.html.append("</html>\n").toString();
  }

  private static String escape(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
  }

  private static String charts(ReportSection section, RunLog log) {
    return switch (section.region()) {
      case TIMELINE ->
          Chart.paths(log.timeline())
              + (Snapshot.unseenBytes(log.reasons()) > 0 ? UNSEEN_NOTE : "")
              + Chart.rates(log.timeline(), "Bytes per second, by direction", "bytes")
              + Chart.rates(log.timeline(), "Packets per second", "packets")
              + Chart.rates(log.timeline(), "Drops per second", "drops");
      case MESSAGE_SIZES -> Chart.sizes(log.messageSizes());
      default -> "";
    };
  }

  private void finding(Finding finding) {
    html.append("<div class=\"finding ").append(Records.word(finding.level())).append("\">\n");
    element("strong", "", finding.headline());
    finding.details().forEach(detail -> element("p", "", detail));
    html.append("</div>\n");
  }

  private void table(ReportSection section) {
    html.append("<table>\n");
    row("th", section.headings(), section.textColumns());
    section.rows().forEach(row -> row("td", row, section.textColumns()));
    html.append("</table>\n");
  }

  private void row(String tag, List<String> cells, int textColumns) {
    html.append("<tr>");
    for (int i = 0; i < cells.size(); i++) {
      element(tag, i < textColumns ? "" : " class=\"figure\"", cells.get(i));
    }
    html.append("</tr>\n");
  }

  private void element(String tag, String attributes, String text) {
    html.append("<" + tag + attributes + ">" + escape(text) + "</" + tag + ">\n");
  }
}
