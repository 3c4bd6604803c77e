package io.ringway.reader.cli;

import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.Text;
import io.ringway.internal.stats.parser.Snapshot;
import io.ringway.internal.stats.parser.Snapshot.ReasonTally;
import io.ringway.internal.stats.report.ExitReport;
import io.ringway.reader.output.Records;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What {@code explain} has to say of a process.
 *
 * @param gap why sockets that Ringway does not carry may be missing from the snapshot, or empty
 */
record Explanation(String subject, Snapshot snapshot, String gap) {
  Map<String, @Nullable Object> fields() {
    Map<String, @Nullable Object> object = new LinkedHashMap<>();
    object.put("pid", snapshot.process().pid());
    object.put("totals", snapshot.totals());
    object.put("reasons", snapshot.reasons().stream().map(Records::reasonFields).toList());
    object.put("accelerated_bytes", snapshot.acceleratedBytes());
    object.put("traffic_bytes", snapshot.trafficBytes());
    object.put("uncounted", gap.isEmpty() ? null : gap);
    return object;
  }

  List<String> words() {
    List<String> lines = new ArrayList<>();
    lines.add(share());
    if (!gap.isEmpty()) {
      lines.add(
          "That may leave out TCP sockets that Ringway does not carry, because "
              + Text.printable(gap)
              + ".");
    }
    for (ReasonTally reason : snapshot.reasons()) {
      if (!reason.key().equals(Reason.NONE.key())) {
        lines.add("");
        lines.add(headline(reason));
        ExitReport.peers(reason).forEach(peer -> lines.add("    " + peer));
        lines.add("  " + reason.advice());
      } else if (reason.kernelBytes() > 0) {
        lines.add("");
        lines.add(acceleratedSockets(reason));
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

  private String share() {
    double traffic = (double) snapshot.trafficBytes();
    double accelerated = (double) snapshot.acceleratedBytes();
    if (traffic <= 0) {
      return subject
          + " has moved no bytes through Ringway"
          + (gap.isEmpty() ? ", and none on a TCP socket that is still open." : ".");
    }
    return subject
        + " has accelerated "
        + Text.percent(accelerated, traffic)
        + " of its traffic: "
        + Text.bytes(accelerated)
        + " of "
        + Text.bytes(traffic)
        + ".";
  }

  private String headline(ReasonTally reason) {
    double traffic = (double) snapshot.trafficBytes();
    double bytes = (double) reason.kernelBytes();
    return reason.key()
        + ": "
        + Text.count(reason.sockets(), "socket")
        + " on the kernel, with "
        + Text.bytes(bytes)
        + (traffic > 0 ? " (" + Text.percent(bytes, traffic) + " of the traffic)." : ".");
  }

  private String acceleratedSockets(ReasonTally reason) {
    return "Accelerated sockets moved "
        + Text.bytes((double) reason.kernelBytes())
        + " through the kernel, as they do until their upgrade is done"
        + (snapshot.total(Counter.RING_KERNEL_RETURNS.key()) > 0
            ? ", and while ring memory is short."
            : ".");
  }
}
