package io.ringway.benchmarks.veth;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ringway.benchmarks.suite.Compilers;
import io.ringway.benchmarks.suite.Jvms;
import io.ringway.benchmarks.veth.Testbed.Side;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Takes turns between the kernel and Ringway on one veth pair. Each turn has new JVMs, since an
 * attached XDP program would slow the kernel's turn.
 */
public final class VethBenchmark {
  private static final int ROUNDS = 5;
  private static final long LONGEST_WARM_UP_NANOS = 8_000_000_000L;
  private static final long BURST_NANOS = 125_000_000;
  private static final long MEASURE_NANOS = 400_000_000;
  private static final double ROUND_TRIP_TARGET = 0.9;
  private static final double RATE_TARGET = 1.3;
  private static final Pattern SOCKPERF_MEDIAN = Pattern.compile("percentile 50.000 = +([\\d.]+)");

  private record Row(String name, List<Double> kernel, List<Double> ringway) {
    Row(String name) {
      this(name, new ArrayList<>(), new ArrayList<>());
    }

    void add(boolean withRingway, double figure) {
      (withRingway ? ringway : kernel).add(figure);
    }

    double ratio() {
      return median(ringway) / median(kernel);
    }

    String format(String target) {
      return String.format(
          Locale.ROOT,
          "| %-46s | %8.2f | %8.2f | %5.2f | %-20s |",
          name,
          median(kernel),
          median(ringway),
          ratio(),
          target);
    }

    private static double median(List<Double> figures) {
      return figures.stream().sorted().toList().get(figures.size() / 2);
    }
  }

  private final Testbed testbed;
  private final Jvms jvms;
  private final Row roundTrip = new Row("round trip with a kernel peer, us");
  private final Row sockperf = new Row("round trip of a sockperf client, us");
  private final Row toKernel = new Row("one way to a kernel peer, thousands a second");
  private final Row bothEnds = new Row("one way, both ends alike, thousands a second");

  private VethBenchmark(Testbed testbed, Jvms jvms) {
    this.testbed = testbed;
    this.jvms = jvms;
  }

  /** Returns whether both targets were met. */
  public static boolean run(Jvms jvms, PrintWriter out, Consumer<String> progress)
      throws IOException {
    try (Testbed testbed = Testbed.create()) {
      VethBenchmark benchmark = new VethBenchmark(testbed, jvms);
      for (int round = 0; round < ROUNDS; round++) {
        progress.accept("round " + (round + 1) + " of " + ROUNDS);
        benchmark.takeTurn(round % 2 == 1, round == 0);
        benchmark.takeTurn(round % 2 == 0, round == 0);
      }
      return benchmark.report(out);
    }
  }

  private void takeTurn(boolean ringway, boolean withSockperf) throws IOException {
    try (RunningEnd near = RunningEnd.start(testbed, jvms, Side.NEAR, ringway)) {
      try (RunningEnd far = RunningEnd.start(testbed, jvms, Side.FAR, false)) {
        roundTrip.add(ringway, roundTripMicros(near, far));
        double rate = thousandsPerSecond(near, far);
        toKernel.add(ringway, rate);
        if (!ringway) {
          bothEnds.add(false, rate);
        }
      }
      if (withSockperf) {
        sockperf.add(ringway, sockperfMicros(near));
      }
      if (ringway) {
        try (RunningEnd far = RunningEnd.start(testbed, jvms, Side.FAR, true)) {
          bothEnds.add(true, thousandsPerSecond(near, far));
        }
      }
    }
  }

  private static double roundTripMicros(RunningEnd near, RunningEnd far) throws IOException {
    warmUp(near, far, "ping ");
    long before = near.kernelDatagrams();
    far.ask("serve");
    long nanos = near.ask("ping " + MEASURE_NANOS);
    near.proveRoute(before, 2 * far.ask("stop"));
    return nanos / 1e3;
  }

  /** Only what the other end has received counts. */
  private static double thousandsPerSecond(RunningEnd near, RunningEnd far) throws IOException {
    warmUp(near, far, "flood ");
    long nearBefore = near.kernelDatagrams();
    long farBefore = far.kernelDatagrams();
    far.ask("serve");
    long sent = near.ask("flood " + MEASURE_NANOS);
    long received = far.ask("stop");
    near.proveRoute(nearBefore, sent);
    far.proveRoute(farBefore, received);
    return Math.min(sent, received) * 1e6 / MEASURE_NANOS;
  }

  /** In bursts with pauses, since two spinning threads may leave the compiler no core. */
  private static void warmUp(RunningEnd near, RunningEnd far, String command) throws IOException {
    Compilers.Slice burst =
        () -> {
          far.ask("serve");
          near.ask(command + BURST_NANOS);
          far.ask("stop");
          TimeUnit.NANOSECONDS.sleep(BURST_NANOS / 4);
        };
    try {
      Compilers.runUntilQuiet(burst, LONGEST_WARM_UP_NANOS, near.pid(), far.pid());
    } catch (InterruptedException e) {
      throw new InterruptedIOException();
    }
  }

  private double sockperfMicros(RunningEnd near) throws IOException {
    long before = near.kernelDatagrams();
    near.ask("serve");
    String command =
        "sockperf ping-pong --full-rtt --nonblocked --data-integrity -t 1 -i %s -p %d -m %d"
            .formatted(Side.NEAR.address, End.PORT, End.MESSAGE_BYTES);
    Process client = testbed.start(Side.FAR, List.of(command.split(" ", -1)));
    String output = new String(client.getInputStream().readAllBytes(), UTF_8);
    long served = near.ask("stop");
    Matcher median = SOCKPERF_MEDIAN.matcher(output);
    if (!median.find()) {
      throw new IOException("sockperf gave no result; is it installed? " + output);
    }
    near.proveRoute(before, 2 * served);
    return Double.parseDouble(median.group(1));
  }

  private boolean report(PrintWriter out) {
    boolean quick = roundTrip.ratio() <= ROUND_TRIP_TARGET;
    boolean plenty = bothEnds.ratio() >= RATE_TARGET;
    String heading = "| %-46s | %8s | %8s | %5s | %-20s |%n";
    out.printf(
        heading, "64 bytes, copy-mode veth, spinning", "kernel", "Ringway", "ratio", "target");
    out.printf(heading, "---", "---", "---", "---", "---");
    out.println(roundTrip.format("at most " + ROUND_TRIP_TARGET + (quick ? ": met" : ": MISSED")));
    out.println(sockperf.format(""));
    out.println(bothEnds.format("at least " + RATE_TARGET + (plenty ? ": met" : ": MISSED")));
    out.println(toKernel.format(""));
    out.flush();
    return quick && plenty;
  }
}
