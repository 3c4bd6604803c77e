package io.ringway.reader.cli;

import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.Text;
import io.ringway.internal.stats.parser.Snapshot;
import io.ringway.internal.stats.parser.Snapshot.ReasonTally;
import io.ringway.internal.stats.report.ExitReport;
import io.ringway.reader.output.Console;
import io.ringway.reader.output.Records;
import io.ringway.reader.source.Failure;
import io.ringway.reader.source.Found;
import java.util.ArrayList;
import java.util.LinkedHashMap;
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
      List.of("reason", "sockets", "kernel_bytes", "advice");

  private final Console console;
  @Mixin private ProcessOptions process = new ProcessOptions();
  @Mixin private FormatOption output = new FormatOption();

  public ExplainCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws Failure {
    Found found = process.choose();
    Snapshot snapshot = found.read();
    List<Map<String, Object>> reasons =
        snapshot.reasons().stream().map(Records::reasonFields).toList();
    switch (output.format) {
      case TABLE -> {
        int width = console.terminal().size().columns();
        words(found, snapshot).forEach(line -> console.printWrapped(line, width));
      }
      case JSON -> {
        Map<String, Object> object = new LinkedHashMap<>();
        object.put("pid", found.process().pid());
        object.put("totals", snapshot.totals());
        object.put("reasons", reasons);
        console.out().println(Records.json(object));
      }
      case CSV -> {
        console.out().println(Records.csvHeader(CSV_COLUMNS));
        reasons.forEach(reason -> console.out().println(Records.csv(CSV_COLUMNS, reason)));
      }
    }
    return ExitCode.OK;
  }

  private static List<String> words(Found found, Snapshot snapshot) {
    List<String> lines = new ArrayList<>();
    double traffic = (double) snapshot.trafficBytes();
    double accelerated = (double) snapshot.acceleratedBytes();
    String subject = found.title() + (found.live() ? "" : ", now dead,");
    lines.add(
        traffic > 0
            ? subject
                + " has accelerated "
                + Text.percent(accelerated, traffic)
                + " of its traffic: "
                + Text.bytes(accelerated)
                + " of "
                + Text.bytes(traffic)
                + "."
            : subject
                + " has moved no bytes through Ringway. Only NIO channels reach it, not Netty's native transports or asynchronous channels; java.net.Socket needs ringway.sockets=true.");
    for (ReasonTally reason : snapshot.reasons()) {
      String bytes = Text.bytes((double) reason.kernelBytes());
      if (!reason.key().equals(Reason.NONE.key())) {
        lines.add("");
        lines.add(
            reason.key()
                + ": "
                + Text.count(reason.sockets(), "socket")
                + " on the kernel, with "
                + bytes
                + (traffic > 0
                    ? " ("
                        + Text.percent((double) reason.kernelBytes(), traffic)
                        + " of the traffic)."
                    : "."));
        lines.add("  " + reason.advice());
      } else if (reason.kernelBytes() > 0) {
        lines.add("");
        lines.add(
            "Accelerated sockets moved "
                + bytes
                + " through the kernel, as they do until their upgrade is done"
                + (snapshot.total(Counter.RING_KERNEL_RETURNS.key()) > 0
                    ? ", and while ring memory is short."
                    : "."));
      }
    }
    List<String> findings = ExitReport.findings(snapshot);
    lines.add("");
    lines.addAll(
        findings.isEmpty()
            ? List.of("No drops, buffer exhaustion or error completions.")
            : findings);
    return lines;
  }
}
