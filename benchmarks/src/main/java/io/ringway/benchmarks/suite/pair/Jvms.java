package io.ringway.benchmarks.suite.pair;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ringway.benchmarks.workload.Worker;
import io.ringway.benchmarks.workload.socket.Endpoint;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How child JVMs are started.
 *
 * @param agent ringway.jar
 * @param peers the jar of the benchmarks-peers module
 * @param ringwayOptions extra options for the JVMs that run with Ringway
 */
public record Jvms(Path javaHome, Path agent, Path peers, List<String> ringwayOptions) {
  private static final Pattern RELEASE = Pattern.compile("^\\w+ (\\d+)", Pattern.MULTILINE);

  List<String> command(Pair pair, End end, Path scratch) throws IOException {
    List<String> command = new ArrayList<>();
    if (pair.oneCore()) {
      command.addAll(List.of("taskset", "-c", Long.toString(Proc.firstAllowedCore())));
    }
    command.add(java());
    command.add("--enable-native-access=ALL-UNNAMED");
    if (pair.hasRingwayAt(end)) {
      command.add("-javaagent:" + built(agent));
      command.addAll(ringwayOptions);
    }
    command.addAll(pair.options());
    command.addAll(networkOptions(pair.network(), end, scratch));
    String classPath = System.getProperty("java.class.path");
    if (pair.needsPeers()) {
      classPath += File.pathSeparator + built(peers);
    }
    command.addAll(
        List.of(
            "-cp",
            classPath,
            Worker.class.getName(),
            pair.workload(),
            pair.shape().encode(),
            scratch.toString()));
    return command;
  }

  private static List<String> networkOptions(Network network, End end, Path scratch)
      throws IOException {
    String server = "-D" + Endpoint.SERVER_PROPERTY + "=" + Bridge.SERVER_ADDRESS;
    return switch (network) {
      case LOOPBACK -> List.of();
      case BRIDGE -> List.of(server);
      case BRIDGE_AND_SHARED_FOLDER -> List.of(server, rendezvousIn(scratch.resolve("shared")));
      case BRIDGE_AND_SEPARATE_FOLDERS ->
          List.of(server, rendezvousIn(scratch.resolve(end.name())));
    };
  }

  private static String rendezvousIn(Path folder) throws IOException {
    return "-Dringway.rendezvous.dir=" + Files.createDirectories(folder);
  }

  /** The second line of {@code java --version}, which names the build. */
  public String version() throws IOException {
    return versionLines().stream().skip(1).findFirst().orElse("an unknown JVM");
  }

  /** The JDK's feature release, such as 17. */
  public int release() throws IOException {
    Matcher number = RELEASE.matcher(String.join("\n", versionLines()));
    if (!number.find()) {
      throw new IOException(java() + " --version names no release");
    }
    return Integer.parseInt(number.group(1));
  }

  private List<String> versionLines() throws IOException {
    try (BufferedReader output =
        new ProcessBuilder(java(), "--version").start().inputReader(UTF_8)) {
      return output.lines().toList();
    }
  }

  private String java() {
    return javaHome.resolve("bin/java").toString();
  }

  private static Path built(Path jar) throws IOException {
    if (!Files.isRegularFile(jar)) {
      throw new IOException(jar + " is missing; build it with: mvn package -Dquick -DskipTests");
    }
    return jar;
  }
}
