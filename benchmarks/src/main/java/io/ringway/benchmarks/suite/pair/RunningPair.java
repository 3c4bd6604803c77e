package io.ringway.benchmarks.suite.pair;

import static java.util.Objects.requireNonNull;

import io.ringway.benchmarks.workload.Load;
import io.ringway.benchmarks.workload.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The two processes of a pair. They sleep between rounds. */
public final class RunningPair {
  private static final Path MEMORY_FOLDER = Path.of("/dev/shm");
  private static final long WARM_UP_SLICE_NANOS = 125_000_000;

  /** The wait for quiet compilers lasts at most this many warm-ups. */
  private static final int COMPILER_WAIT_FACTOR = 12;

  /** The part of a round's length that is run first, unmeasured, to wake cores and fill caches. */
  private static final int LEAD_IN_DIVISOR = 10;

  private final Pair pair;
  private final Plan plan;
  private final Path scratch;
  private final Set<Integer> warmRates = new HashSet<>();
  private @Nullable Child server;
  private @Nullable Child client;
  private Route warmUpRoute = Route.UNKNOWN;

  public RunningPair(Pair pair, Plan plan) throws IOException {
    this.pair = pair;
    this.plan = plan;
    scratch = Files.createTempDirectory(MEMORY_FOLDER, "ringway-benchmark");
  }

  public void start(Jvms jvms, Path logs, String name) throws IOException, InterruptedException {
    List<String> serverCommand = jvms.command(pair, pair.agent() == Pair.Agent.BOTH, scratch);
    List<String> clientCommand = jvms.command(pair, pair.agent() != Pair.Agent.NEITHER, scratch);
    server = new Child("server", serverCommand, logs.resolve(name + "-server.log"));
    client = new Child("client", clientCommand, logs.resolve(name + "-client.log"));
    Duration patience = plan.patience().multipliedBy(pair.warmUpFactor());
    client.ask("connect " + server.ask("serve", patience), patience);
    warmUp();
    server.ask("shut", plan.patience());
  }

  public Round measure(Contender contender) throws IOException, InterruptedException {
    long nanos = plan.round().toNanos() * contender.roundFactor();
    requireNonNull(server).ask("open", plan.patience());
    // The loop that keeps a schedule has had no warm-up yet.
    boolean newSchedule = contender.rate() > 0 && warmRates.add(contender.rate());
    Duration leadIn = newSchedule ? plan.warmUp() : plan.round().dividedBy(LEAD_IN_DIVISOR);
    Load leadInLoad = new Load(leadIn.toNanos(), contender.rate(), false);
    run(leadInLoad);
    if (contender.rate() == Load.FLAT_OUT) {
      // Waking from a long sleep takes branches that compiled code has not seen.
      awaitCompilers(() -> run(leadInLoad), 2 * plan.warmUp().toNanos());
    }
    Round round = run(new Load(nanos, contender.rate(), false));
    server.ask("shut", plan.patience());
    return round;
  }

  public synchronized void stop() throws IOException, InterruptedException {
    if (client != null) {
      client.stop();
    }
    if (server != null) {
      server.stop();
    }
    if (Files.exists(scratch)) {
      try (Stream<Path> files = Files.walk(scratch)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
    }
  }

  /**
   * Code compiled before a connection moved to rings is compiled again, so that time is not
   * counted.
   */
  private void warmUp() throws IOException, InterruptedException {
    long needed = plan.warmUp().toNanos() * pair.warmUpFactor();
    long giveUp = System.nanoTime() + needed + plan.patience().toNanos();
    long nanos = 0;
    long messages = 0;
    while ((nanos < needed || messages < pair.shape().connections())
        && System.nanoTime() - giveUp < 0) {
      Round slice = warmUpSlice(true);
      warmUpRoute = slice.route();
      boolean onRoute = pair.route().admits(warmUpRoute);
      nanos = onRoute ? nanos + slice.result().nanos() : 0;
      messages = onRoute ? messages + slice.result().sent() : 0;
    }
    if (pair.shape().active() < pair.shape().connections()) {
      run(new Load(needed / 2, Load.FLAT_OUT, false));
    }
    awaitCompilers(() -> warmUpSlice(false), COMPILER_WAIT_FACTOR * needed);
  }

  private void awaitCompilers(Compilers.Slice slice, long limitNanos)
      throws IOException, InterruptedException {
    Compilers.runUntilQuiet(
        slice,
        Math.min(limitNanos, plan.patience().toNanos()),
        requireNonNull(client).pid(),
        requireNonNull(server).pid());
  }

  private Round warmUpSlice(boolean everyConnection) throws IOException, InterruptedException {
    // A server that first met a shut gate after its warm-up would be compiled again.
    requireNonNull(server).ask("shut", plan.patience());
    server.ask("open", plan.patience());
    return run(new Load(WARM_UP_SLICE_NANOS, Load.FLAT_OUT, everyConnection));
  }

  private Round run(Load load) throws IOException, InterruptedException {
    Child client = requireNonNull(this.client);
    Child server = requireNonNull(this.server);
    boolean silent = load.rate() == Contender.SILENT;
    long datagramsBefore = Proc.udpDatagramsSent();
    Proc.Reading serverBefore = server.reading();
    Proc.Reading clientBefore = client.reading();
    if (silent) {
      TimeUnit.NANOSECONDS.sleep(load.nanos());
    } else {
      client.ask("run " + load.encode(), plan.patience().plusNanos(load.nanos()));
    }
    Usage clientUsage = client.reading().since(clientBefore);
    Usage serverUsage = server.reading().since(serverBefore);
    long datagrams = Proc.udpDatagramsSent() - datagramsBefore;
    if (silent) {
      return new Round(Result.oneWay(0, 0, 0, load.nanos()), clientUsage, serverUsage, warmUpRoute);
    }
    Result result = Result.decode(client.ask("result", plan.patience()));
    Route route = Route.of(pair.witness().kernelShare(result, clientUsage, serverUsage, datagrams));
    // Connections that are idle now showed their route in the warm-up.
    boolean idleAstray =
        !load.everyConnection()
            && pair.shape().active() < pair.shape().connections()
            && !pair.route().admits(warmUpRoute);
    return new Round(result, clientUsage, serverUsage, idleAstray ? warmUpRoute : route);
  }
}
