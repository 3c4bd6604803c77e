package io.ringway.conformance.differential;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ringway.conformance.kinds.Kind;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.List;

/** Plays the sequence that each line of its input names, and answers with a line of outcomes. */
final class Sequences {
  static final String DATAGRAM = "DATAGRAM";
  static final String SEPARATOR = "\t";

  private Sequences() {}

  public static void main(String[] arguments) throws Exception {
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = requests.readLine(); line != null; line = requests.readLine()) {
      System.err.println("playing " + line);
      String[] words = line.split(" ", -1);
      long seed = Long.parseLong(words[1]);
      List<String> outcomes =
          words[0].equals(DATAGRAM)
              ? DatagramSequence.play(seed)
              : KindSequence.play(Kind.valueOf(words[0]), seed);
      System.out.println(String.join(SEPARATOR, outcomes));
    }
  }
}
