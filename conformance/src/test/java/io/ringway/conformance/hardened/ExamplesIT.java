package io.ringway.conformance.hardened;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringway.conformance.hardened.Node.Pair;
import io.ringway.conformance.harness.Command;
import io.ringway.conformance.harness.Jars;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.NetworkNamespace;
import io.ringway.conformance.harness.Prerequisite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The example files, checked by their tools with no network, and acted out with no engine. */
class ExamplesIT {
  private static final Path EXAMPLES = Jars.built("config/examples/containers");
  private static final Path COMPOSE = EXAMPLES.resolve("compose.yaml");
  private static final Path MANIFEST = EXAMPLES.resolve("kubernetes.yaml");

  @TempDir Path folder;

  @Test
  void composeAcceptsItsFile() throws IOException {
    assertThat(offline("docker-compose", "-f", COMPOSE, "config", "--services").lines())
        .containsExactlyInAnyOrder("ringway", "server", "client", "metrics");

    Path misspelt = copyWith(COMPOSE, "read_only:", "readonly:");
    assertThatThrownBy(() -> offline("docker-compose", "-f", misspelt, "config"))
        .hasMessageContaining("'readonly' not allowed");
  }

  @Test
  void kubernetesKnowsEveryFieldOfTheManifest() throws IOException {
    assertThat(linesLostInDecoding(MANIFEST)).isEmpty();

    assertThat(linesLostInDecoding(copyWith(MANIFEST, "runAsNonRoot:", "runAsNoRoot:")))
        .containsOnly("runAsNoRoot: true");
  }

  /**
   * kubectl validates only against a server. But kubectl-convert decodes into the API's own types,
   * so it refuses a value of the wrong type, and drops a field that does not belong.
   */
  private List<String> linesLostInDecoding(Path manifest) throws IOException {
    String relabelled = offline("kubectl", "label", "--local", "-f", manifest, "-oyaml", "none-");
    List<String> lines = new ArrayList<>(bareLines(relabelled));
    assertThat(lines).contains("kind: Deployment", "kind: Service", "kind: DaemonSet");
    lines.removeIf("labels: {}"::equals);
    bareLines(offline("kubectl-convert", "--local", "-f", manifest, "-oyaml"))
        .forEach(lines::remove);
    return lines;
  }

  private static List<String> bareLines(String yaml) {
    return yaml.lines()
        .map(line -> line.replaceFirst("^[ -]*", ""))
        .filter(line -> !line.isEmpty())
        .toList();
  }

  @Test
  void bothFilesGiveTheSameVariablesAndUsers() throws IOException {
    List<MatchResult> variables = find(MANIFEST, "name: ([A-Z_]+)\n +value: (.*)");

    assertThat(variables.stream().map(each -> Map.entry(each.group(1), each.group(2))).toList())
        .hasSize(2 * environment().size())
        .hasSameElementsAs(environment().entrySet());
    assertThat(uidsIn(MANIFEST, "runAsUser: ")).isEqualTo(uidsIn(COMPOSE, "user: \""));
  }

  @Test
  void theImagesCommandAndTheFilesSettingsGiveRingsBetweenTwoUsers() throws Exception {
    try (Node node = new Node(folder)) {
      fillVolumeAsTheImageDoes(node.volume);
      Command.run("chown", "0", node.rendezvous.toString());
      Command.run("chmod", "1777", node.rendezvous.toString());
      List<Integer> uids = uidsIn(COMPOSE, "user: \"");
      assertThat(uids).hasSize(2).doesNotHaveDuplicates();

      Jvm server = unchanged(node, node.serverNetwork).asUser(uids.get(0));
      try (Pair pair = Node.talk(server, unchanged(node, node.clientNetwork).asUser(uids.get(1)))) {
        pair.finish();
      }
    }
  }

  private void fillVolumeAsTheImageDoes(Path volume) throws IOException {
    Path dockerfile = EXAMPLES.resolve("Dockerfile");
    Path tarball = Node.install(folder.resolve("tarball"));
    Path image = Files.createDirectory(folder.resolve("image"));
    for (MatchResult copy : find(dockerfile, "(?m)^COPY (\\S+) /opt/ringway/(\\S+)$")) {
      Files.move(tarball.resolve(copy.group(1)), image.resolve(copy.group(2)));
    }
    String command =
        find(dockerfile, "(?m)^CMD \\[\"(.*)\"]$")
            .get(0)
            .group(1)
            .replace("/opt/ringway", image.toString())
            .replace("/mnt/ringway", volume.toString());
    Files.delete(volume.resolve("lib/ringway.jar"));
    Command.run(command.split("\", \"", -1));
  }

  /** A JVM that gets Ringway from its environment alone. */
  private static Jvm unchanged(Node node, NetworkNamespace network) throws IOException {
    Jvm jvm = node.contain(Jvm.on(Jdk.first()), network, true);
    environment()
        .forEach(
            (name, value) -> jvm.environment(name, value.replace("/opt/ringway", "/run/volume")));
    return jvm;
  }

  private static Map<String, String> environment() throws IOException {
    Map<String, String> variables = new TreeMap<>();
    find(COMPOSE, "(?m)^ +([A-Z_]+): \"?([^\"\n]*)")
        .forEach(variable -> variables.put(variable.group(1), variable.group(2)));
    return variables;
  }

  /** All but root's. */
  private static List<Integer> uidsIn(Path file, String key) throws IOException {
    return find(file, key + "([1-9][0-9]*)").stream()
        .map(uid -> Integer.valueOf(uid.group(1)))
        .toList();
  }

  private static List<MatchResult> find(Path file, String pattern) throws IOException {
    return Pattern.compile(pattern).matcher(Files.readString(file)).results().toList();
  }

  private Path copyWith(Path file, String word, String replacement) throws IOException {
    return Files.writeString(
        folder.resolve(file.getFileName()), Files.readString(file).replace(word, replacement));
  }

  /** The tool finds no network, no engine, no cluster and none of the user's own settings. */
  private String offline(String tool, Object... arguments) throws IOException {
    Prerequisite.run(tool + " on the PATH", "sh", "-c", "command -v " + tool);
    Prerequisite.run("the right to make namespaces", "unshare", "--net", "true");
    List<String> command = new ArrayList<>(List.of("unshare", "--net", "env", "-i"));
    command.addAll(List.of("PATH=" + System.getenv("PATH"), "HOME=" + folder));
    command.add("DOCKER_HOST=unix://" + folder.resolve("no-engine"));
    command.addAll(List.of("SERVER_IMAGE=server", "CLIENT_IMAGE=client", tool));
    for (Object argument : arguments) {
      command.add(argument.toString());
    }
    return Command.run(command);
  }
}
