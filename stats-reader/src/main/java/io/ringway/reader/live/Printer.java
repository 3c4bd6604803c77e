package io.ringway.reader.live;

import io.ringway.reader.output.Console;
import io.ringway.reader.output.Format;
import io.ringway.reader.source.Found;

/** Prints the samples of one process in one format: once for show, again and again for watch. */
public interface Printer {
  void print(Found process, Sample sample);

  static Printer of(Console console, Format format, RowChoice view, boolean watching) {
    return switch (format) {
      case JSON -> new JsonPrinter(console, view, watching);
      case CSV -> new CsvPrinter(console, view, watching);
      case TABLE -> {
        if (!watching || view.view() != RowChoice.View.SUMMARY) {
          yield new TablePrinter(console, view, watching);
        }
        yield console.terminal().isInteractive()
            ? new SummaryPrinter(console)
            : new RateLinePrinter(console);
      }
    };
  }
}
