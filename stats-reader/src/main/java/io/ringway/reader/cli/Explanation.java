package io.ringway.reader.cli;

import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.Text;
import io.ringway.internal.stats.parser.Snapshot;
import io.ringway.internal.stats.parser.Snapshot.ReasonTally;
import io.ringway.internal.stats.report.ExitReport;
import io.ringway.reader.output.Records;
import io.ringway.reader.source.Whereabouts.Finding;
import io.ringway.reader.source.Whereabouts.Place;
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
record Explanation(
    String subject,
    Map<String, @Nullable Object> identity,
    Snapshot snapshot,
    String gap,
    List<Finding> whereabouts) {
  /** As many as have a line of their own. */
  private static final int PEERS_PLACED = 10;

  Map<String, @Nullable Object> fields() {
    Map<String, @Nullable Object> object = new LinkedHashMap<>();
    object.put("pid", snapshot.process().pid());
    object.putAll(identity);
    object.put("acceleration", snapshot.isSwitchedOff() ? "off" : "on");
    object.put("totals", snapshot.totals());
    object.put("reasons", snapshot.reasons().stream().map(Records::reasonFields).toList());
    object.put("accelerated_bytes", snapshot.acceleratedBytes());
    object.put("traffic_bytes", snapshot.trafficBytes());
    object.put("uncounted", gap.isEmpty() ? null : gap);
    object.put("whereabouts", whereabouts.stream().map(Explanation::fields).toList());
    return object;
  }

  private static Map<String, @Nullable Object> fields(Finding finding) {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    fields.put("reason", finding.reason());
    fields.putAll(Records.peerFields(finding.peer()));
    fields.put("place", Records.word(finding.place()));
    fields.put("advice", finding.words().isEmpty() ? null : finding.words());
    return fields;
  }

  /** A line for each of the reason's largest peers whose place is known. */
  List<String> places(ReasonTally reason) {
    return whereabouts.stream()
        .filter(finding -> finding.reason().equals(reason.key()))
        .limit(PEERS_PLACED)
        .filter(finding -> finding.place() != Place.UNKNOWN)
        .map(finding -> finding.peer().name() + ": " + finding.words())
        .toList();
  }

  List<String> words() {
    List<String> lines = new ArrayList<>();
    lines.add(share());
    if (snapshot.isSwitchedOff()) {
      lines.add(
          "Its acceleration is switched off. To bring it back, run ringway-stats acceleration on.");
    }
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
        List<String> places = places(reason);
        places.forEach(place -> lines.add("  " + place));
        if (places.isEmpty() || places.size() < reason.peers().size()) {
          lines.add("  " + reason.advice());
        }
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
        + " through the kernel, as they do "
        + ExitReport.whenUpgradedUseKernel(snapshot)
        + ".";
  }
}
