package io.ringway.conformance.differential;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.differential.Step.Call;
import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Held;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.ProcessStats;
import io.ringway.conformance.harness.Variant;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.channels.spi.SelectorProvider;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import net.jqwik.api.Arbitrary;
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

  /** How the steps after the request for an upgrade are timed. */
  enum Timing {
    /** They wait for the rings, so the switch lands exactly there. */
    SETTLED,
    /** They go on slowly, so the switch lands in or between any of them. */
    RACING
  }

  private interface Player {
    String take(Step step) throws IOException;
  }

  private static final long RACING_PAUSE_NANOS = 150_000;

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

  @Property
  @AddLifecycleHook(Seeded.class)
  void ringsBehaveAsTheKernelDoes(
      @ForAll("steps") List<Step> steps,
      @ForAll @IntRange(max = 12) int upgradeAt,
      @ForAll Timing timing)
      throws Exception {
    List<Step> before = steps.subList(0, Math.min(upgradeAt, steps.size()));
    List<Step> after = steps.subList(before.size(), steps.size());

    List<String> expected = play(SelectorProvider::provider, before, after, null);
    long accelerated = acceleratedBytes();
    List<String> actual = play(() -> RINGWAY, before, after, timing);

    assertSameOutcomes(expected, actual);
    Statistics.label("bytes went over rings")
        .collect(acceleratedBytes() > accelerated)
        .coverage(coverage -> coverage.check(true).percentage(share -> share > 25));
  }

  @Provide
  Arbitrary<List<Step>> steps() {
    return Step.any().list().ofMaxSize(30).withSizeDistribution(RandomDistribution.uniform());
  }

  /** The timing is null for the JDK, which has no upgrade to wait for. */
  private static List<String> play(
      Held.Task<SelectorProvider> provider, List<Step> before, List<Step> after, Timing timing)
      throws Exception {
    InetSocketAddress anyPort = new InetSocketAddress(Variant.current().farHost(), 0);
    try (Held<ServerSocketChannel> listener =
        Held.far(() -> provider.run().openServerSocketChannel().bind(anyPort))) {
      SocketChannel connecting = provider.run().openSocketChannel();
      PromptTcp.forOpenSockets(); // Before the host's own choice can begin to pace.
      connecting.connect(listener.call(ServerSocketChannel::getLocalAddress));
      try (Held<End> client = new Held.Here<>(new End(connecting));
          Held<End> server = listener.open(channel -> new End(channel.accept()))) {
        PromptTcp tcp = PromptTcp.forOpenSockets();
        Player player =
            step -> {
              String outcome = step.applyTo(client, server);
              tcp.flush();
              return outcome;
            };
        List<String> outcomes = new ArrayList<>();
        for (Step step : before) {
          outcomes.add(player.take(step));
        }
        outcomes.add(chatter(player, client, server));
        if (timing == Timing.SETTLED
            && client.call(End::isWhollyOpen)
            && server.call(End::isWhollyOpen)) {
          Await.until("both ends have rings", () -> hasRings(client) && hasRings(server));
        }
        for (Step step : after) {
          if (timing != null) {
            LockSupport.parkNanos(RACING_PAUSE_NANOS);
          }
          outcomes.add(player.take(step));
        }
        return outcomes;
      }
    }
  }

  /** Enough traffic for both ends to ask for the upgrade, even if one can only read. */
  private static String chatter(Player player, Held<End> client, Held<End> server)
      throws IOException {
    Set<String> outcomes = new LinkedHashSet<>();
    for (int i = 0; i < UPGRADE_AFTER; i++) {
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

  /** Asks the stats of the process that holds the end. */
  private static boolean hasRings(Held<End> held) throws IOException {
    String path = held.call(end -> STATS.rowOf(end.channel).path());
    return path.equals(Variant.current().usesFabric() ? "ucx" : "shm");
  }

  private static long acceleratedBytes() throws IOException {
    return STATS.read().acceleratedBytes();
  }

  private static void assertSameOutcomes(List<String> expected, List<String> actual) {
    for (int i = 0; i < expected.size(); i++) {
      assertThat(actual.get(i))
          .as("after%n  %s%n", String.join("\n  ", expected.subList(0, i)))
          .isEqualTo(expected.get(i));
    }
  }
}
