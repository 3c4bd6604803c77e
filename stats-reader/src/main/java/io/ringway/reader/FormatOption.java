package io.ringway.reader;

import picocli.CommandLine.Option;

/** {@code --format}. */
final class FormatOption {
  enum Format {
    TABLE,
    JSON,
    CSV;

    @Override
    public String toString() {
      return Records.word(this);
    }
  }

  @Option(
      names = {"-f", "--format"},
      paramLabel = "FORMAT",
      description = "${COMPLETION-CANDIDATES}. Default: table. JSON is one object a line.")
  Format format = Format.TABLE;
}
