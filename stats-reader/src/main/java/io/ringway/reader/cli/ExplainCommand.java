package io.ringway.reader.cli;

import io.ringway.internal.stats.ProcessInfo;
import io.ringway.internal.stats.parser.Snapshot;
import io.ringway.internal.stats.parser.Snapshot.ReasonTally;
import io.ringway.internal.stats.report.ExitReport;
import io.ringway.internal.stats.unseen.Survey;
import io.ringway.internal.stats.writer.Stats;
import io.ringway.reader.output.Console;
import io.ringway.reader.output.Records;
import io.ringway.reader.source.Failure;
import io.ringway.reader.source.Found;
import io.ringway.reader.source.Unstarted;
import io.ringway.reader.source.Whereabouts;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;

@Command(
    name = "explain",
    description = "Says how much is accelerated, why the rest is not, and what to do.")
public final class ExplainCommand implements Callable<Integer> {
  private static final List<String> CSV_COLUMNS =
      List.of("reason", "sockets", "kernel_bytes", "advice", "peers", "whereabouts");

  private final Console console;
  @Mixin private ProcessOptions process = new ProcessOptions();
  @Mixin private FormatOption output = new FormatOption();

  public ExplainCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws Failure {
    Long pid = process.barePid().orElse(null);
    Found found;
    try {
      found = process.choose();
    } catch (Failure noSegment) {
      if (pid == null) {
        throw noSegment;
      }
      print(unstarted(pid, Unstarted.survey(pid).orElseThrow(() -> noSegment)));
      return ExitCode.OK;
    }
    Survey survey = found.survey();
    String subject = found.title() + (found.live() ? "" : ", now dead,");
    Snapshot snapshot = found.read().plus(survey.reasons());
    print(
        new Explanation(
            subject,
            found.identity(),
            snapshot,
            survey.gap(),
            Whereabouts.of(found, snapshot, process::neighbours)));
    return ExitCode.OK;
  }

  /** Every counter of a process in which Ringway has not started is zero. */
  private static Explanation unstarted(long pid, Survey survey) {
    Snapshot zero = Stats.inMemory(0).snapshot();
    ProcessInfo process = new ProcessInfo(pid, "", 0, 0, 0, 0, false);
    return new Explanation(
        "pid " + pid + ", in which Ringway has not started,",
        Map.of(),
        new Snapshot(process, 0, zero.counters(), zero.totals(), List.of(), survey.reasons()),
        survey.gap(),
        List.of());
  }

  private void print(Explanation explanation) {
    switch (output.format) {
      case TABLE -> {
        int width = console.terminal().size().columns();
        explanation.words().forEach(line -> console.printWrapped(line, width));
      }
      case JSON -> console.out().println(Records.json(explanation.fields()));
      case CSV -> {
        console.out().println(Records.csvHeader(CSV_COLUMNS));
        for (ReasonTally reason : explanation.snapshot().reasons()) {
          Map<String, Object> fields = Records.reasonFields(reason);
          fields.put("peers", String.join(" | ", ExitReport.peers(reason)));
          fields.put("whereabouts", String.join(" | ", explanation.places(reason)));
          console.out().println(Records.csv(CSV_COLUMNS, fields));
        }
      }
    }
  }
}
