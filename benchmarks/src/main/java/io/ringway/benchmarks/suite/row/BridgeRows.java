package io.ringway.benchmarks.suite.row;

import static io.ringway.benchmarks.suite.pair.Network.BRIDGE;
import static io.ringway.benchmarks.suite.pair.Network.BRIDGE_AND_SEPARATE_FOLDERS;
import static io.ringway.benchmarks.suite.pair.Network.BRIDGE_AND_SHARED_FOLDER;
import static io.ringway.benchmarks.suite.row.Contenders.closedAfter;
import static io.ringway.benchmarks.suite.row.Contenders.roundTrip;
import static io.ringway.benchmarks.suite.row.Metric.P50;
import static io.ringway.benchmarks.suite.row.Target.atMost;
import static io.ringway.benchmarks.workload.Waiting.SELECTOR;

import io.ringway.benchmarks.suite.pair.Contender;
import io.ringway.benchmarks.suite.pair.Network;
import io.ringway.benchmarks.suite.pair.Route;
import io.ringway.benchmarks.suite.row.Contenders.Match;
import java.util.ArrayList;
import java.util.List;

/** The rows between two network namespaces on a bridge, as containers on one host have them. */
final class BridgeRows {
  private static final String ROUND_TRIP = "64 B round trip, Selector";

  private final List<Row> rows = new ArrayList<>();

  private BridgeRows() {}

  static List<Row> all() {
    BridgeRows all = new BridgeRows();
    Match selector = roundTrip(SELECTOR);
    all.onRings("bridge", ROUND_TRIP, selector.ringway(), selector.jdk(), 1.1);
    for (int requests : new int[] {10, 30, 100}) {
      Match match = closedAfter(requests);
      String workload = "connect, " + requests + " requests, close";
      all.onRings("bridge-short-lived", workload, match.ringwayFromTheKernel(), match.jdk(), 1.5);
    }
    all.noHarm(ROUND_TRIP, selector);
    all.noHarm("connect, one exchange, close", closedAfter(1));
    // Long enough for every connection to begin a search of the folder.
    all.noHarm("connect, 10 requests, close", closedAfter(10));
    return all.rows;
  }

  private void onRings(String id, String workload, Contender local, Contender jdk, double bound) {
    Contender ours = across(local, BRIDGE_AND_SHARED_FOLDER, "shared folder");
    String bridged = "across a bridge: " + workload;
    rows.add(new Row(id, bridged, ours, local, P50, atMost(bound)));
    rows.add(new Row(id, bridged, ours, across(jdk, BRIDGE, "no folder"), P50, Target.NONE));
  }

  private void noHarm(String workload, Match match) {
    folderCost("bridge-plain-peer", "plain peer across a bridge: " + workload, match.plainPeer());
    folderCost(
        "bridge-remote-peer",
        "remote peer across a bridge: " + workload,
        match.ringwayOn(Route.KERNEL));
  }

  private void folderCost(String id, String workload, Contender contender) {
    Contender with = across(contender, BRIDGE_AND_SEPARATE_FOLDERS, "own folder");
    rows.add(
        new Row(id, workload, with, across(contender, BRIDGE, "no folder"), P50, atMost(1.05)));
  }

  private static Contender across(Contender local, Network network, String folder) {
    return new Contender(local.name() + ", bridge, " + folder, local.pair().across(network));
  }
}
