package io.ringway.conformance.differential;

import io.ringway.conformance.differential.Step.Call;
import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Held;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.ProcessStats;
import io.ringway.conformance.harness.Variant;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.parser.Row;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.channels.spi.SelectorProvider;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.RandomDistribution;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.lifecycle.AddLifecycleHook;
import net.jqwik.api.statistics.Statistics;

/** Runs in a JVM whose default provider is the JDK's, with Ringway's beside it. */
class SameOutcomeProperty {
  /** More reads and writes than a sequence makes by itself, so that it chooses the moment. */
  static final int UPGRADE_AFTER = 40;

  /** Some steps, rounds of chatter that bring on the upgrade, and more steps. */
  private record Script(List<Step> before, int rounds, List<Step> after) {}

  private interface Player {
    String take(Step step) throws IOException;
  }

  private static final long RACING_PAUSE_NANOS = 150_000;

  /** What small buffers take at once however it is cut, which is more than their ring holds. */
  private static final int SMALL_BUFFERS_TAKE = 3_500;

  private static final Set<String> LINKED_ON_KERNEL =
      Set.of(
          Reason.RING_READY.key(),
          Reason.ACCELERATION_OFF.key(),
          Reason.PEER_ACCELERATION_OFF.key());

  /** Each JVM that holds an end has its own. */
  private static final SelectorProvider RINGWAY;

  private static final ProcessStats STATS;

  static {
    try {
      RINGWAY =
          Class.forName(Jvm.PROVIDER)
              .asSubclass(SelectorProvider.class)
              .getConstructor()
              .newInstance();
      try (ServerSocketChannel first = RINGWAY.openServerSocketChannel()) {
        first.bind(new InetSocketAddress(Variant.current().host(), 0));
        STATS = ProcessStats.own();
      }
    } catch (Exception e) {
      throw new AssertionError(e);
    }
  }

  private static Held<ServerSocketChannel> known;

  /** The client's and the server's, in the latest sequence. */
  private List<Journey> journeys = List.of();

  @Property(edgeCases = EdgeCasesMode.NONE)
  @AddLifecycleHook(Seeded.class)
  void ringsBehaveAsTheKernelDoes(
      @ForAll("steps") List<Step> steps,
      @ForAll @IntRange(max = 12) int upgradeAt,
      @ForAll Timing timing,
      @ForAll @IntRange(min = -2, max = 3) int roundsPastMeeting)
      throws Exception {
    boolean sameHost = !Variant.current().usesFabric();
    boolean meets = timing == Timing.MEETING && sameHost;
    int cut = Math.min(meets ? upgradeAt / 4 : upgradeAt, steps.size());
    List<Step> after = new ArrayList<>(steps.subList(cut, steps.size()));
    after.add(new Step(true, Call.READ, Step.EVERYTHING));
    after.add(new Step(false, Call.READ, Step.EVERYTHING));
    // A round is a read and a write at each end.
    int rounds = meets ? UPGRADE_AFTER / 2 + roundsPastMeeting : UPGRADE_AFTER;
    Script script = new Script(steps.subList(0, cut), rounds, after);

    List<String> expected = playAtNewAddress(SelectorProvider::provider, script, null);
    long accelerated = acceleratedBytes();
    journeys = List.of(new Journey(), new Journey());
    List<String> actual =
        meets
            ? play(knownListener(), () -> RINGWAY, script, timing)
            : playAtNewAddress(() -> RINGWAY, script, timing);

    Outcomes.assertSame(timing.name(), expected, actual);
    cover("bytes went over rings", acceleratedBytes() > accelerated, 25);
    if (sameHost) {
      cover("bytes went back to the kernel", eitherEnd(Journey::wentBackToKernel), 10);
      cover("and then over rings again", eitherEnd(Journey::cameForwardAgain), 5);
      cover("the ends met in the arena", eitherEnd(Journey::metInArena), 5);
      cover("a switch was promised", eitherEnd(Journey::switchedByPromise), 3);
    }
  }

  /** Too long a chain for chance to find. A registered channel closes at its next selection. */
  @Example
  void kernelBytesThatMeetAPendingCloseResetAWriterThatHasSwitchedSince() throws Exception {
    List<Step> steps =
        List.of(
            new Step(false, Call.REGISTER, SelectionKey.OP_READ),
            new Step(true, Call.HOLD, 1),
            new Step(false, Call.READ, 1),
            new Step(false, Call.CLOSE, 0),
            new Step(true, Call.WRITE, 1),
            new Step(true, Call.HOLD, 0),
            new Step(false, Call.SELECT, 0),
            new Step(true, Call.WRITE, 1));
    if (!Variant.current().usesFabric()) {
      Script script = new Script(List.of(), UPGRADE_AFTER, steps);
      journeys = List.of(new Journey(), new Journey());
      Outcomes.assertSame(
          "the chain",
          playAtNewAddress(SelectorProvider::provider, script, null),
          playAtNewAddress(() -> RINGWAY, script, Timing.SETTLED));
    }
  }

  @Provide
  Arbitrary<List<Step>> steps() {
    return Step.phrases()
        .list()
        .ofMaxSize(30)
        .withSizeDistribution(RandomDistribution.uniform())
        .map(phrases -> phrases.stream().flatMap(List::stream).toList());
  }

  private boolean eitherEnd(Predicate<Journey> test) {
    return journeys.stream().anyMatch(test);
  }

  private static void cover(String label, boolean happened, int leastPercent) {
    Statistics.label(label)
        .collect(happened)
        .coverage(coverage -> coverage.check(true).percentage(share -> share > leastPercent));
  }

  /** A client offers a meeting only at an address where it has had a link before. */
  private static Held<ServerSocketChannel> knownListener() throws IOException {
    if (known == null) {
      known = listen(() -> RINGWAY);
    }
    return known;
  }

  private static Held<ServerSocketChannel> listen(Held.Task<SelectorProvider> provider)
      throws IOException {
    InetSocketAddress anyPort = new InetSocketAddress(Variant.current().farHost(), 0);
    return Held.far(
        () -> Variant.current().sized(provider.run().openServerSocketChannel()).bind(anyPort));
  }

  private List<String> playAtNewAddress(
      Held.Task<SelectorProvider> provider, Script script, Timing timing) throws Exception {
    try (Held<ServerSocketChannel> listener = listen(provider)) {
      return play(listener, provider, script, timing);
    }
  }

  /** The timing is null for the JDK, which has no upgrade to wait for. */
  private List<String> play(
      Held<ServerSocketChannel> listener,
      Held.Task<SelectorProvider> provider,
      Script script,
      Timing timing)
      throws Exception {
    SocketChannel connecting = Variant.current().sized(provider.run().openSocketChannel());
    PromptTcp.forOpenSockets(); // Before the host's own choice can begin to pace.
    connecting.connect(listener.call(ServerSocketChannel::getLocalAddress));
    try (Held<End> client = new Held.Here<>(new End(connecting));
        Held<End> server = listener.open(channel -> new End(channel.accept()))) {
      PromptTcp tcp = PromptTcp.forOpenSockets();
      Player player =
          step -> {
            String outcome = fitted(step, client, server).applyTo(client, server);
            tcp.flush();
            return outcome;
          };
      List<String> outcomes = new ArrayList<>();
      for (Step step : script.before()) {
        outcomes.add(player.take(step));
      }
      outcomes.add(chatter(player, script.rounds(), client, server));
      if (timing == Timing.SETTLED
          && client.call(End::isWhollyOpen)
          && server.call(End::isWhollyOpen)) {
        boolean anyHeld = client.call(End::isHeld) || server.call(End::isHeld);
        Await.until(
            "both ends have rings", () -> hasRings(client, anyHeld) && hasRings(server, anyHeld));
      }
      for (Step step : script.after()) {
        if (timing != null && (timing != Timing.MEETING || Variant.current().usesFabric())) {
          LockSupport.parkNanos(RACING_PAUSE_NANOS);
        }
        outcomes.add(player.take(step));
        if (timing != null && step.writes() && !Variant.current().usesFabric()) {
          note(journeys.get(step.onClient() ? 0 : 1), step.onClient() ? client : server);
        }
      }
      return outcomes;
    }
  }

  private static void note(Journey journey, Held<End> writer) throws IOException {
    SocketChannel channel = writer.call(end -> end.channel);
    if (channel.isOpen()) {
      journey.noteMeeting(channel);
      journey.notePath(channel, STATS);
    }
  }

  /** Shortens a write that might fill small buffers. */
  private static Step fitted(Step step, Held<End> client, Held<End> server) throws IOException {
    if (!step.writes() || Variant.current() != Variant.SMALL_BUFFERS) {
      return step;
    }
    int unread =
        (step.onClient() ? client : server).call(End::sent)
            - (step.onClient() ? server : client).call(End::received);
    int room = Math.max(1, SMALL_BUFFERS_TAKE - unread);
    return new Step(step.onClient(), step.call(), Math.min(step.argument(), room));
  }

  /** Enough traffic for both ends to ask for the upgrade, even if one can only read. */
  private static String chatter(Player player, int rounds, Held<End> client, Held<End> server)
      throws IOException {
    Set<String> outcomes = new LinkedHashSet<>();
    for (int i = 0; i < rounds; i++) {
      for (boolean fromClient : new boolean[] {true, false}) {
        if ((fromClient ? client : server).call(end -> end.channel.socket().isOutputShutdown())) {
          continue;
        }
        outcomes.add(player.take(new Step(fromClient, Call.WRITE, 1)));
        outcomes.add(player.take(new Step(!fromClient, Call.READ, 1)));
      }
    }
    return "chatter -> %s with hash %08x"
        .formatted(
            outcomes.stream()
                .map(outcome -> outcome.replaceAll(" with hash \\w+", ""))
                .distinct()
                .toList(),
            outcomes.hashCode());
  }

  /** Asks the stats of the process that holds the end. A hold may leave a link unused. */
  private static boolean hasRings(Held<End> held, boolean anyHeld) throws IOException {
    String path = Variant.current().usesFabric() ? "ucx" : "shm";
    return held.call(
        end -> {
          Row row = STATS.rowOf(end.channel);
          return row.path().equals(path) || (anyHeld && LINKED_ON_KERNEL.contains(row.reason()));
        });
  }

  private static long acceleratedBytes() throws IOException {
    return STATS.read().acceleratedBytes();
  }
}
