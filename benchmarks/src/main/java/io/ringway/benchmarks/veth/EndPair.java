package io.ringway.benchmarks.veth;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ringway.benchmarks.suite.pair.Compilers;
import io.ringway.benchmarks.suite.pair.Jvms;
import io.ringway.benchmarks.veth.Testbed.Side;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A JVM at each end of a veth pair, and what can be measured between them. They use no CPU between
 * measurements. The pair is their own, since an XDP program slows whatever else crosses its veth.
 */
final class EndPair implements AutoCloseable {
  private static final long PING_NANOS = 25_000_000;
  private static final long FLOOD_NANOS = 400_000_000;
  private static final long BURST_NANOS = 125_000_000;
  private static final long LONGEST_WARM_UP_NANOS = 8_000_000_000L;
  private static final Pattern SOCKPERF_MEDIAN = Pattern.compile("percentile 50.000 = +([\\d.]+)");

  enum Kind {
    KERNEL,
    RINGWAY_TO_KERNEL,
    RINGWAY_TO_RINGWAY
  }

  private final Testbed.Cable cable;
  private final RunningEnd near;
  private final RunningEnd far;

  EndPair(Kind kind, Testbed testbed, Jvms jvms) throws IOException {
    cable = testbed.lay(kind.name());
    near = RunningEnd.start(cable, jvms, Side.NEAR, kind != Kind.KERNEL);
    far = RunningEnd.start(cable, jvms, Side.FAR, kind == Kind.RINGWAY_TO_RINGWAY);
  }

  void warmUpRoundTrips() throws IOException {
    warmUp("ping ");
  }

  void warmUpOneWay() throws IOException {
    warmUp("flood ");
  }

  double roundTripMicros() throws IOException {
    long nearBefore = near.kernelDatagrams();
    long farBefore = far.kernelDatagrams();
    far.ask("serve");
    long nanos = near.ask("ping " + PING_NANOS);
    long datagrams = 2 * far.ask("stop");
    near.proveRoute(nearBefore, datagrams);
    far.proveRoute(farBefore, datagrams);
    return nanos / 1e3;
  }

  /** Only what the other end has received counts. */
  double thousandsPerSecond() throws IOException {
    long nearBefore = near.kernelDatagrams();
    long farBefore = far.kernelDatagrams();
    far.ask("serve");
    long sent = near.ask("flood " + FLOOD_NANOS);
    long received = far.ask("stop");
    near.proveRoute(nearBefore, sent);
    far.proveRoute(farBefore, received);
    return Math.min(sent, received) * 1e6 / FLOOD_NANOS;
  }

  double sockperfMicros() throws IOException {
    long before = near.kernelDatagrams();
    near.ask("serve");
    String command =
        "sockperf ping-pong --full-rtt --nonblocked --data-integrity -t 1 -i %s -p %d -m %d"
            .formatted(Side.NEAR.address, End.PORT, End.MESSAGE_BYTES);
    Process client = cable.start(Side.FAR, List.of(command.split(" ", -1)));
    String output = new String(client.getInputStream().readAllBytes(), UTF_8);
    long served = near.ask("stop");
    Matcher median = SOCKPERF_MEDIAN.matcher(output);
    if (!median.find()) {
      throw new IOException("sockperf gave no result; is it installed? " + output);
    }
    near.proveRoute(before, 2 * served);
    return Double.parseDouble(median.group(1));
  }

  /** In bursts with pauses, since two spinning threads may leave the compiler no core. */
  private void warmUp(String command) throws IOException {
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

  @Override
  public void close() throws IOException {
    try (near) {
      far.close();
    }
  }
}
