package io.ringway.conformance.differential;

import io.ringway.conformance.differential.Step.Call;
import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Routes;
import io.ringway.conformance.harness.Variant;
import io.ringway.conformance.kinds.Endpoint;
import io.ringway.conformance.kinds.Kind;
import io.ringway.conformance.kinds.Listener;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;

/**
 * Random calls on a connection that has the given kind at one end, and any of them at the other.
 */
final class KindSequence {
  static final List<Kind> KINDS = List.of(Kind.SOCKET, Kind.ASYNC, Kind.EPOLL);

  /** More reads and writes than most sequences make before their chatter. */
  static final int UPGRADE_AFTER = 10;

  /** Only a settled sequence is sure to reach rings on a busy machine, so half of them are. */
  private static final List<Timing> TIMINGS =
      List.of(Timing.SETTLED, Timing.SETTLED, Timing.RACING, Timing.MEETING);

  private static final long RACING_PAUSE_NANOS = 300_000;

  /** A client offers a meeting only at an address where it has had a link before. */
  private static final Map<Kind, Listener<?>> KNOWN = new EnumMap<>(Kind.class);

  private final SplittableRandom random;
  private final List<String> outcomes = new ArrayList<>();
  private KindEnd client;
  private KindEnd server;

  private KindSequence(long seed) {
    random = new SplittableRandom(seed);
  }

  static List<String> play(Kind kind, long seed) throws Exception {
    return new KindSequence(seed).playWith(kind);
  }

  private List<String> playWith(Kind kind) throws Exception {
    Kind other = KINDS.get(random.nextInt(KINDS.size()));
    boolean onClient = random.nextBoolean();
    Kind clientKind = onClient ? kind : other;
    Kind serverKind = onClient ? other : kind;
    Timing timing = TIMINGS.get(random.nextInt(TIMINGS.size()));
    outcomes.add(clientKind + " to " + serverKind + ", " + timing);
    try (Listener<?> fresh = serverKind.listen()) {
      Listener<?> listener = timing == Timing.MEETING ? known(serverKind) : fresh;
      try (Endpoint near = clientKind.connect(listener.address());
          Endpoint far = listener.accept()) {
        client = KindEnd.of(near);
        server = KindEnd.of(far);
        client.peer = server;
        server.peer = client;
        playSteps(timing);
      } catch (AssertionError stuck) {
        outcomes.forEach(System.err::println);
        throw stuck;
      }
    }
    return outcomes;
  }

  private static Listener<?> known(Kind kind) throws Exception {
    if (!KNOWN.containsKey(kind)) {
      Listener<?> listener = kind.listen();
      try (Endpoint near = kind.connect(listener.address());
          Endpoint far = listener.accept()) {
        Routes.prove(
            near.local(),
            far.local(),
            () -> {
              near.send(">");
              far.send(far.receive(1));
              near.receive(1);
            });
      }
      KNOWN.put(kind, listener);
    }
    return KNOWN.get(kind);
  }

  private void playSteps(Timing timing) throws Exception {
    for (int left = random.nextInt(4); left > 0; left--) {
      take(nextStep());
    }
    // A round is a read and a write at each end. An unfinished chatter leaves the switch to a step.
    boolean settled = timing == Timing.SETTLED;
    for (int left = settled ? UPGRADE_AFTER + 1 : UPGRADE_AFTER / 2 + random.nextInt(-2, 3);
        left > 0;
        left--) {
      for (boolean fromClient : new boolean[] {true, false}) {
        take(new Step(fromClient, Call.WRITE, 1));
        take(new Step(!fromClient, Call.READ, 1));
      }
    }
    if (settled
        && Variant.current().usesRings()
        && client.isWhollyOpen()
        && server.isWhollyOpen()) {
      Await.until("both ends have rings", () -> hasRings(client) && hasRings(server));
    }
    for (int left = random.nextInt(5, 35); left > 0; left--) {
      if (timing == Timing.RACING && Variant.current().usesRings()) {
        LockSupport.parkNanos(RACING_PAUSE_NANOS);
      }
      take(nextStep());
    }
    for (boolean onClient : new boolean[] {true, false, true, false}) {
      take(new Step(onClient, Call.BLOCK, 0));
      take(new Step(onClient, Call.READ, Step.EVERYTHING));
    }
  }

  private void take(Step step) throws Exception {
    KindEnd own = step.onClient() ? client : server;
    String outcome = step + " -> " + own.take(step);
    outcomes.add(outcome);
    // What the peer does of itself, such as to close on a failure, may come back to this end.
    outcomes.set(outcomes.size() - 1, outcome + settle(own) + settle(own.peer) + settle(own));
  }

  private String settle(KindEnd end) throws Exception {
    String events = end.settle();
    return events.isEmpty() ? "" : (end == client ? "; client " : "; server ") + events.strip();
  }

  /** Nothing fills a socket buffer, whose size is no part of the contract. */
  private Step nextStep() {
    boolean onClient = random.nextBoolean();
    int size = random.nextInt(1, 2_500);
    int pick = random.nextInt(40);
    return switch (pick) {
      case 0, 1 -> new Step(onClient, Call.SHUTDOWN_OUTPUT, 0);
      case 2 -> new Step(onClient, Call.SHUTDOWN_INPUT, 0);
      case 3, 4 -> new Step(onClient, Call.CLOSE, 0);
      case 5, 6 -> new Step(onClient, Call.LINGER, List.of(0, 0, -1, 1).get(size % 4));
      case 7, 8, 9 -> new Step(onClient, Call.AVAILABLE, 0);
      case 10, 11, 12 -> new Step(onClient, Call.BLOCK, size % 2);
      case 13, 14, 15 -> new Step(onClient, Call.GATHER, size);
      default -> new Step(onClient, pick % 2 == 0 ? Call.WRITE : Call.READ, size);
    };
  }

  private static boolean hasRings(KindEnd end) throws Exception {
    return Routes.stats().rowOf(end.endpoint.local(), end.endpoint.remote()).path().equals("shm");
  }
}
