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
        boolean plainRows =
            watching && !console.terminal().isInteractive() && view.scopes().isEmpty();
        yield plainRows ? new RateLinePrinter(console) : new TablePrinter(console, view, watching);
      }
    };
  }
}
