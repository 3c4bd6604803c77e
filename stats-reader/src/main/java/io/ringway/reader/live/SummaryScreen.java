package io.ringway.reader.live;

import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.DataPath;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.Scope;
import io.ringway.internal.stats.Sum;
import io.ringway.internal.stats.Text;
import io.ringway.internal.stats.parser.Row;
import io.ringway.internal.stats.parser.Snapshot;
import io.ringway.internal.stats.parser.Snapshot.ReasonTally;
import io.ringway.internal.stats.report.ExitReport;
import io.ringway.reader.output.Console;
import io.ringway.reader.output.Numbers;
import io.ringway.reader.output.Records;
import io.ringway.reader.output.Table;
import io.ringway.reader.output.Table.Cell;
import io.ringway.reader.output.Table.Rank;
import io.ringway.reader.output.Terminal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** One process on one screen: an operator's questions answered in words, then its busiest peers. */
final class SummaryScreen {
  private static final int LABEL_WIDTH = "Accelerated  ".length();
  private static final int LEAST_ANSWER_WIDTH = 26;
  private static final int LEAST_PEERS = 3;
  private static final String HINT =
      "More: ringway-stats explain, or watch --view sockets or --view counters";

  private final List<String> lines = new ArrayList<>();
  private final Activity activity;
  private final Sample sample;
  private final Snapshot totals;
  private final Terminal terminal;
  private final int width;

  private SummaryScreen(Activity activity, Terminal terminal, int width) {
    this.activity = activity;
    this.sample = activity.sample();
    this.totals = activity.totals();
    this.terminal = terminal;
    this.width = width;
  }

  /** The trend is a sparkline of the traffic. */
  static List<String> lines(
      Activity activity, String trend, Terminal terminal, Terminal.Size size) {
    SummaryScreen screen = new SummaryScreen(activity, terminal, size.columns());
    screen.title();
    screen.traffic(trend);
    screen.accelerated();
    screen.sockets();
    screen.loss();
    screen.memory();
    List<PeerTraffic> peers = PeerTraffic.of(activity);
    int linesForPeers = peers.isEmpty() ? 0 : 2 + Math.min(peers.size(), LEAST_PEERS);
    screen.mainReason(size.linesOfAFrame() - linesForPeers);
    screen.peers(peers, size.linesOfAFrame() - screen.lines.size());
    return screen.lines;
  }

  private void title() {
    String title = Numbers.clock(sample.time()) + "  " + activity.process().title();
    lines.add(terminal.heading(Table.cut(title, width)));
    lines.add("");
  }

  private void traffic(String trend) {
    if (!sample.hasRates()) {
      answer("Traffic", "measuring");
      return;
    }
    String words =
        Numbers.bytesPerSecond(sample.rate(Sum.RX_BYTES.key()))
            + " in, "
            + Numbers.bytesPerSecond(sample.rate(Sum.TX_BYTES.key()))
            + " out";
    // The padding keeps the trend still while the figures change their width.
    String withTrend = "%-35s  %s".formatted(words, trend);
    answer("Traffic", LABEL_WIDTH + withTrend.length() <= width ? withTrend : words);
    double unseen = activity.unseen().rate();
    if (unseen > 0) {
      answer(
          "", "and " + Numbers.bytesPerSecond(unseen) + " on sockets that Ringway does not carry");
    }
  }

  private void accelerated() {
    double traffic = (double) totals.trafficBytes();
    double rate = activity.trafficRate();
    String now = rate > 0 ? Text.percent(activity.acceleratedRate(), rate) + " now, " : "";
    String share = Text.percent((double) totals.acceleratedBytes(), traffic);
    boolean off = totals.isSwitchedOff();
    if (off) {
      answer("Accelerated", "switched off: ringway-stats acceleration on brings it back", true);
    }
    answer(
        off ? "" : "Accelerated",
        traffic > 0
            ? now + share + " of " + Text.bytes(traffic) + " since the start"
            : "no traffic yet");
    if (!activity.unseen().survey().gap().isEmpty()) {
      answer("", "That may leave out sockets that Ringway does not carry.");
    }
  }

  private void sockets() {
    List<Row> rows = totals.openRows(Scope.SOCKET);
    String kernel = Records.word(DataPath.KERNEL);
    long accelerated = rows.stream().filter(row -> !row.path().equals(kernel)).count();
    long open = totals.total(Counter.SOCKETS_OPEN) + activity.unseen().survey().sockets().size();
    long listening = rows.stream().filter(PeerTraffic::listens).count();
    long unlisted = totals.total(Counter.SOCKETS_UNLISTED);
    answer(
        "Sockets",
        (open + " open, " + accelerated + " accelerated")
            + (listening > 0 ? ", " + listening + " listening" : "")
            + (unlisted > 0 ? ", " + unlisted + " beyond the slot limit" : ""));
  }

  private void loss() {
    List<String> losses = new ArrayList<>();
    counted(Sum.RX_DROPS.key(), "dropped datagram").ifPresent(losses::add);
    counted(Counter.RING_LOST_PEERS.key(), "lost peer").ifPresent(losses::add);
    counted(Counter.RING_ERROR_COMPLETIONS.key(), "error completion").ifPresent(losses::add);
    if (losses.isEmpty()) {
      answer("Loss", "none");
    }
    for (int i = 0; i < losses.size(); i++) {
      answer(i == 0 ? "Loss" : "", losses.get(i), true);
    }
  }

  private void memory() {
    Row pool = activity.fullestPool().orElse(null);
    if (pool == null) {
      answer("Memory", "no rings yet");
      return;
    }
    double limit = (double) pool.get(Counter.POOL_SIZE);
    double used = (double) pool.get(Counter.POOL_IN_USE);
    answer(
        "Memory",
        "%s of the limit (%s of %s), at most %s so far"
            .formatted(
                Text.percent(used, limit),
                Text.bytes(used),
                Text.bytes(limit),
                Text.percent((double) pool.get(Counter.POOL_HIGH_MARK), limit)),
        activity.isShortOf(pool));
    counted(Counter.POOL_FAILED_REQUESTS.key(), "refused request")
        .ifPresent(refusals -> answer("", refusals + ": raise " + pool.setting(), true));
  }

  /** "300 dropped datagrams, 12.0/s now", or nothing if there has been none. */
  private Optional<String> counted(String key, String noun) {
    double rate = sample.rate(key);
    String now = rate > 0 ? ", " + Numbers.decimal(rate) + "/s now" : ", none now";
    return totals.total(key) > 0
        ? Optional.of(Text.count(totals.total(key), noun) + (sample.hasRates() ? now : ""))
        : Optional.empty();
  }

  /** Advice that would pass the last line is left to {@code explain}. */
  private void mainReason(int lastLine) {
    Optional<ReasonTally> now = activity.mainReasonNow();
    ReasonTally reason = now.or(activity::mainReasonSinceStart).orElse(null);
    if (reason == null) {
      return;
    }
    String amount =
        now.isPresent()
            ? Numbers.bytesPerSecond(activity.kernelRates().getOrDefault(reason.key(), 0.0))
                + " now"
            : Text.bytes((double) reason.kernelBytes()) + " since the start";
    lines.add("");
    boolean upgraded = reason.key().equals(Reason.NONE.key());
    answer(
        "The rest",
        "mainly " + (upgraded ? "accelerated sockets" : reason.key()) + ", with " + amount);
    int adviceStart = lines.size();
    answer(
        "",
        upgraded
            ? "They use the kernel " + ExitReport.whenUpgradedUseKernel(totals) + "."
            : reason.advice());
    if (lines.size() > lastLine) {
      lines.subList(adviceStart, lines.size()).clear();
      if (lines.size() < lastLine) {
        answer("", "See ringway-stats explain.");
      }
    }
  }

  /** Fills the lines that are left. The hint gives way to the first peers. */
  private void peers(List<PeerTraffic> all, int room) {
    boolean hinted = room >= Math.min(all.size(), LEAST_PEERS) + 4 && HINT.length() <= width;
    int rows = room - (hinted ? 4 : 2);
    if (!all.isEmpty() && rows > 0) {
      List<PeerTraffic> shown = all.subList(0, Math.min(all.size(), rows));
      String heading =
          "BUSIEST PEERS" + (shown.size() < all.size() ? ", " + rows + " OF " + all.size() : "");
      // A name's port is at its end, so the columns after the traffic give way before it is cut.
      int nameWidth = Math.max(1, width - "  1023.9 KiB/s".length());
      Table table =
          new Table()
              .text(
                  heading, Rank.ESSENTIAL, cells(shown, peer -> Table.cut(peer.name(), nameWidth)))
              .figures(
                  "SOCKETS",
                  Rank.DETAIL,
                  cells(shown, peer -> peer.sockets() > 0 ? Long.toString(peer.sockets()) : "-"))
              .figures(
                  "TRAFFIC",
                  Rank.ESSENTIAL,
                  cells(
                      shown, peer -> sample.hasRates() ? Numbers.bytesPerSecond(peer.rate()) : "-"))
              .figures(
                  "ACCELERATED",
                  Rank.IMPORTANT,
                  cells(shown, peer -> Text.percent(peer.acceleratedRate(), peer.rate())))
              .text(
                  "REASON",
                  Rank.USEFUL,
                  cells(shown, peer -> peer.reason().isEmpty() ? "-" : peer.reason()));
      lines.add("");
      lines.addAll(table.lines(terminal, width));
    }
    if (hinted) {
      lines.addAll(List.of("", HINT));
    }
  }

  private static List<Cell> cells(List<PeerTraffic> peers, Function<PeerTraffic, String> text) {
    return peers.stream().map(text).map(Cell::new).toList();
  }

  private void answer(String label, String words) {
    answer(label, words, false);
  }

  /** The words go beside their label, or under it where that would leave them too little room. */
  private void answer(String label, String words, boolean alarming) {
    boolean beside = width >= LABEL_WIDTH + LEAST_ANSWER_WIDTH;
    int indent = beside ? LABEL_WIDTH : 0;
    String margin = beside ? label : "";
    if (!beside && !label.isEmpty()) {
      lines.add(terminal.heading(Table.cut(label, width)));
    }
    for (String part : Console.wrap(words, width - indent)) {
      String text = Table.cut(part, width - indent);
      lines.add(
          (margin.isEmpty() ? "" : terminal.heading(margin))
              + " ".repeat(indent - margin.length())
              + (alarming ? terminal.alarm(text) : text));
      margin = "";
    }
  }
}
