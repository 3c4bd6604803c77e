package io.ringway.benchmarks.suite.pair;

import static java.util.Objects.requireNonNull;

import io.ringway.benchmarks.workload.Load;
import io.ringway.benchmarks.workload.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The two processes of a pair. They sleep between turns. */
public final class RunningPair {
  private static final Path MEMORY_FOLDER = Path.of("/dev/shm");
  private static final long WARM_UP_SLICE_NANOS = 125_000_000;

  /** The wait for quiet compilers lasts at most this many warm-ups. */
  private static final int COMPILER_WAIT_FACTOR = 12;

  /** The part of a turn's length that is run first, unmeasured, to wake cores and fill caches. */
  private static final int LEAD_IN_DIVISOR = 5;

  private final Pair pair;
  private final Plan plan;
  private final Path scratch;
  private final Bridge bridge = new Bridge();
  private final Set<Integer> warmRates = new HashSet<>();
  private @Nullable Child server;
  private @Nullable Child client;
  private long[] pids = {};
  private Route warmUpRoute = Route.UNKNOWN;

  public RunningPair(Pair pair, Plan plan) throws IOException {
    this.pair = pair;
    this.plan = plan;
    scratch = Files.createTempDirectory(MEMORY_FOLDER, "ringway-benchmark");
  }

  /** Launches both JVMs together, so that neither idles while the other starts. */
  public void start(Jvms jvms, Path logs, String name) throws IOException, InterruptedException {
    if (pair.needsBridge()) {
      layBridge();
    }
    List<String> serverCommand = command(jvms, End.SERVER);
    List<String> clientCommand = command(jvms, End.CLIENT);
    server = new Child("server", serverCommand, logs.resolve(name + "-server.log"));
    client = new Child("client", clientCommand, logs.resolve(name + "-client.log"));
    Duration patience = plan.patience().multipliedBy(pair.warmUpFactor());
    client.ask("connect " + server.ask("serve", patience), patience);
    pids = LongStream.concat(client.pids(), server.pids()).toArray();
  }

  /** Under the lock, so that a stop at exit finds every namespace. */
  private synchronized void layBridge() throws IOException {
    bridge.lay();
  }

  private List<String> command(Jvms jvms, End end) throws IOException {
    List<String> command = new ArrayList<>(pair.needsBridge() ? bridge.prefix(end) : List.of());
    command.addAll(jvms.command(pair, end, scratch));
    return command;
  }

  public void warmUp() throws IOException, InterruptedException {
    runUntilWarm();
    tellServer("shut");
  }

  /** Readies the pair for a round, after it has slept through those of other rows. */
  public void wake(Contender contender) throws IOException, InterruptedException {
    tellServer("open");
    if (contender.rate() == Load.FLAT_OUT) {
      // Waking from a long sleep takes branches that compiled code has not seen.
      Load slice = new Load(plan.turn().toNanos() / 2, Load.FLAT_OUT, false);
      awaitCompilers(() -> drive(slice), 2 * plan.warmUp().toNanos());
    } else {
      // The loop that keeps a schedule has had no warm-up yet.
      boolean newSchedule = contender.rate() > 0 && warmRates.add(contender.rate());
      drive(
          new Load((newSchedule ? plan.warmUp() : plan.turn()).toNanos(), contender.rate(), false));
    }
    tellServer("shut");
  }

  public Round takeTurn(Contender contender) throws IOException, InterruptedException {
    Load load = new Load(contender.turn(plan).toNanos(), contender.rate(), false);
    if (contender.fresh()) {
      return run(load);
    }
    tellServer("open");
    leadIn(contender.rate());
    Round turn = run(load);
    tellServer("shut");
    return turn;
  }

  public synchronized void stop() throws IOException, InterruptedException {
    if (client != null) {
      client.stop();
    }
    if (server != null) {
      server.stop();
    }
    bridge.close();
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
  private void runUntilWarm() throws IOException, InterruptedException {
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

  /** Flat out it reaches every active connection, or a short turn would meet only cold ones. */
  private void leadIn(int rate) throws IOException, InterruptedException {
    Load slice = new Load(plan.turn().toNanos() / LEAD_IN_DIVISOR, rate, false);
    long giveUp = System.nanoTime() + plan.patience().toNanos();
    int active = pair.shape().active();
    long messages = 0;
    do {
      drive(slice);
      messages += rate == Load.FLAT_OUT && active > 1 ? lastResult().sent() : active;
    } while (messages < active && System.nanoTime() - giveUp < 0);
  }

  private void tellServer(String command) throws IOException, InterruptedException {
    requireNonNull(server).ask(command, plan.patience());
  }

  private void awaitCompilers(Compilers.Slice slice, long limitNanos)
      throws IOException, InterruptedException {
    Compilers.runUntilQuiet(slice, Math.min(limitNanos, plan.patience().toNanos()), pids);
  }

  /** Empty unless they are the pair's witness, since a reading starts a process. */
  private Optional<TcpSockets> tcpSockets() throws IOException, InterruptedException {
    return pair.witness() == Witness.TCP_SOCKETS
        ? Optional.of(TcpSockets.of(pids))
        : Optional.empty();
  }

  private Round warmUpSlice(boolean everyConnection) throws IOException, InterruptedException {
    // A server that first met a shut gate after its warm-up would be compiled again.
    tellServer("shut");
    tellServer("open");
    return run(new Load(WARM_UP_SLICE_NANOS, Load.FLAT_OUT, everyConnection));
  }

  /** Runs a load without watching it. */
  private void drive(Load load) throws IOException, InterruptedException {
    if (load.rate() == Contender.SILENT) {
      TimeUnit.NANOSECONDS.sleep(load.nanos());
    } else {
      requireNonNull(client).ask("run " + load.encode(), plan.patience().plusNanos(load.nanos()));
    }
  }

  private Result lastResult() throws IOException, InterruptedException {
    return Result.decode(requireNonNull(client).ask("result", plan.patience()));
  }

  private Round run(Load load) throws IOException, InterruptedException {
    Child client = requireNonNull(this.client);
    Child server = requireNonNull(this.server);
    boolean silent = load.rate() == Contender.SILENT;
    Optional<TcpSockets> socketsBefore = tcpSockets();
    long datagramsBefore = Proc.udpDatagramsSent();
    Proc.Reading serverBefore = server.reading();
    Proc.Reading clientBefore = client.reading();
    drive(load);
    Usage clientUsage = client.reading().since(clientBefore);
    Usage serverUsage = server.reading().since(serverBefore);
    long datagrams = Proc.udpDatagramsSent() - datagramsBefore;
    if (silent) {
      return new Round(Result.oneWay(0, 0, 0, load.nanos()), clientUsage, serverUsage, warmUpRoute);
    }
    Result result = lastResult();
    double tcpBytes =
        socketsBefore.isPresent()
            ? TcpSockets.of(pids).bytesSince(socketsBefore.get())
            : Double.NaN;
    Route route =
        pair.routeOf(
            pair.witness()
                .kernelShare(
                    result,
                    pair.withoutFileWrites(clientUsage),
                    pair.withoutFileWrites(serverUsage),
                    datagrams,
                    tcpBytes));
    // Connections that are idle now showed their route in the warm-up.
    boolean idleAstray =
        !load.everyConnection()
            && pair.shape().active() < pair.shape().connections()
            && !pair.route().admits(warmUpRoute);
    return new Round(result, clientUsage, serverUsage, idleAstray ? warmUpRoute : route, tcpBytes);
  }
}
