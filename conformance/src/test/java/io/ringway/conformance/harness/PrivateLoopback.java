package io.ringway.conformance.harness;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A network of one process's own, which ends with it. Unlike a {@link NetworkNamespace}, it needs
 * no root where the host allows user namespaces.
 */
public final class PrivateLoopback {
  private static final List<List<String>> WAYS_IN =
      List.of(List.of("unshare", "--net"), List.of("unshare", "--net", "--map-root-user"));

  private PrivateLoopback() {}

  /**
   * The words for {@link Jvm#prefix}, or nothing if this user can have no such network.
   *
   * @param setUp shell commands to run in it first
   */
  public static Optional<List<String>> prefix(String... setUp) {
    String script = "ip link set lo up\n" + String.join("\n", setUp) + "\nexec \"$@\"";
    return WAYS_IN.stream()
        .map(way -> with(way, "sh", "-ec", script, "sh"))
        .filter(PrivateLoopback::works)
        .findFirst();
  }

  private static boolean works(List<String> prefix) {
    try {
      Command.run(with(prefix, "true"));
      return true;
    } catch (IOException refused) {
      return false;
    }
  }

  private static List<String> with(List<String> words, String... more) {
    List<String> all = new ArrayList<>(words);
    all.addAll(List.of(more));
    return all;
  }
}
