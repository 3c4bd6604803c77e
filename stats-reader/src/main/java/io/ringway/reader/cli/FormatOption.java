package io.ringway.reader.cli;

import io.ringway.reader.output.Format;
import picocli.CommandLine.Option;

/** {@code --format}. */
final class FormatOption {
  @Option(
      names = {"-f", "--format"},
      paramLabel = "FORMAT",
      description = "${COMPLETION-CANDIDATES}. Default: table. JSON is one object a line.")
  Format format = Format.TABLE;
}
