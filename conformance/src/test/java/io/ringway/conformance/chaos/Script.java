package io.ringway.conformance.chaos;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** All that a connection carries. It follows from an id, so each end knows what it must get. */
record Script(long id, List<Turn> turns, boolean clientEnds, End end) {
  static final int LONGEST_MESSAGE = 600 * 1024;

  /** Both ends write before they read, so only small messages may cross. */
  private static final int LONGEST_CROSSING_MESSAGE = 1024;

  /** What the end that goes first does after the last turn. */
  enum End {
    CLOSE,
    SHUTDOWN,
    RESET
  }

  record Turn(int fromClient, int fromServer) {
    int from(boolean client) {
      return client ? fromClient : fromServer;
    }
  }

  static Script of(long id) {
    SplittableRandom random = new SplittableRandom(id);
    int longest = random.nextInt(3) == 0 ? 300 : LONGEST_MESSAGE;
    List<Turn> turns = new ArrayList<>();
    for (int left = size(random, 1_000); left > 0; left--) {
      turns.add(
          switch (random.nextInt(5)) {
            case 0, 1 -> new Turn(size(random, longest), 0);
            case 2, 3 -> new Turn(0, size(random, longest));
            default ->
                new Turn(
                    size(random, LONGEST_CROSSING_MESSAGE), size(random, LONGEST_CROSSING_MESSAGE));
          });
    }
    return new Script(id, turns, random.nextBoolean(), End.values()[random.nextInt(5) / 2]);
  }

  /** From 1 to the bound, with every order of magnitude as likely as any other. */
  static int size(SplittableRandom random, int bound) {
    return (int) Math.pow(bound + 1, random.nextDouble());
  }

  byte byteAt(boolean fromClient, long offset) {
    long mixed = (id + 2 * offset + (fromClient ? 1 : 0)) * 0x9E3779B97F4A7C15L;
    return (byte) (((mixed ^ (mixed >>> 29)) * 0xBF58476D1CE4E5B9L) >>> 56);
  }

  long totalFrom(boolean client) {
    return turns.stream().mapToLong(turn -> turn.from(client)).sum();
  }
}
