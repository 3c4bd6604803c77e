package io.ringway.reader.live;

import io.ringway.internal.stats.unseen.Survey;
import io.ringway.reader.output.Console;
import io.ringway.reader.output.Sparkline;
import io.ringway.reader.output.Terminal;
import io.ringway.reader.source.Found;
import org.jspecify.annotations.Nullable;

/** The summary of a watch on a terminal: a {@link SummaryScreen}, redrawn in place. */
final class SummaryPrinter implements Printer {
  private final Console console;
  private final Sparkline traffic = new Sparkline();
  private @Nullable UnseenTraffic unseen;

  SummaryPrinter(Console console) {
    this.console = console;
  }

  @Override
  public void print(Found process, Sample sample) {
    Survey survey = process.survey();
    long now = System.nanoTime();
    unseen = unseen == null ? UnseenTraffic.first(survey, now) : unseen.next(survey, now);
    Activity activity = new Activity(process, sample, unseen);
    String trend = sample.hasRates() ? traffic.extend(activity.trafficRate()) : "";
    Terminal terminal = console.terminal();
    Terminal.Size size = terminal.size();
    console.out().print(Terminal.frame(SummaryScreen.lines(activity, trend, terminal, size), size));
  }
}
