package io.ringway.reader.cli;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.ringway.internal.stats.parser.SegmentFile;
import io.ringway.internal.stats.runlog.RunLog;
import io.ringway.internal.stats.runlog.RunLogFile;
import io.ringway.reader.output.Console;
import io.ringway.reader.output.Records;
import io.ringway.reader.report.Report;
import io.ringway.reader.report.ReportJson;
import io.ringway.reader.report.ReportPage;
import io.ringway.reader.report.ReportText;
import io.ringway.reader.source.Failure;
import io.ringway.reader.source.Found;
import java.io.IOException;
import java.io.PushbackInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "report",
    description = "Reports on a run, from its run log or the segment that a killed process left.")
public final class ReportCommand implements Callable<Integer> {
  private static final byte[] SEGMENT_MAGIC = "RINGSTAT".getBytes(US_ASCII);

  enum Format {
    TABLE,
    JSON,
    HTML;

    @Override
    public String toString() {
      return Records.word(this);
    }
  }

  private final Console console;

  @Parameters(paramLabel = "FILE", description = "A .rwlog or .stats file.")
  private Path file = Path.of("");

  @Option(
      names = {"-f", "--format"},
      paramLabel = "FORMAT",
      description = "${COMPLETION-CANDIDATES}. Default: table.")
  private Format format = Format.TABLE;

  public ReportCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws Failure {
    Report report = read();
    switch (format) {
      case TABLE -> new ReportText(console).print(report);
      case JSON -> console.out().println(Records.json(ReportJson.of(report)));
      case HTML -> console.out().print(ReportPage.of(report));
    }
    report.damage().forEach(damage -> console.warn(file + ": " + damage));
    return report.damage().isEmpty() ? ExitCode.OK : ExitCode.SOFTWARE;
  }

  private Report read() throws Failure {
    try (var in = new PushbackInputStream(Files.newInputStream(file), SEGMENT_MAGIC.length)) {
      byte[] magic = in.readNBytes(SEGMENT_MAGIC.length);
      if (Arrays.equals(magic, SEGMENT_MAGIC)) {
        Found found = Found.of(SegmentFile.open(file));
        return new Report(RunLog.of(found.readWithUnseen(), found.hostName()), true, List.of());
      }
      in.unread(magic);
      List<String> damage = new ArrayList<>();
      return new Report(RunLogFile.read(in, damage::add), false, damage);
    } catch (IOException e) {
      throw new Failure(file, e);
    }
  }
}
