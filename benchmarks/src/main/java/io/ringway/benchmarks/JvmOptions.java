package io.ringway.benchmarks;

import static java.util.Objects.requireNonNull;

import io.ringway.benchmarks.suite.pair.Jvms;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The options that say how child JVMs are started. */
final class JvmOptions {
  @Option(
      names = "--agent",
      paramLabel = "<jar>",
      description = "ringway.jar (default: beside this jar, or in its source tree).")
  private @Nullable Path agent;

  @Option(
      names = "--peers",
      paramLabel = "<jar>",
      description = "ringway-benchmarks-peers.jar (default: found in the same way).")
  private @Nullable Path peers;

  @Option(
      names = "--java-home",
      paramLabel = "<folder>",
      description = "The JDK for the child JVMs.")
  private Path javaHome = Path.of(System.getProperty("java.home"));

  @Option(
      names = {"-J", "--ringway-option"},
      paramLabel = "<option>",
      showDefaultValue = CommandLine.Help.Visibility.NEVER,
      description =
          "A JVM option for the Ringway side only, as in -J-Dringway.rq=regular. Repeatable.")
  private List<String> ringwayOptions = new ArrayList<>();

  Jvms jvms(CommandLine command) {
    if (!Files.isExecutable(javaHome.resolve("bin/java"))) {
      throw new ParameterException(command, "--java-home: " + javaHome + " has no bin/java");
    }
    Path agentJar = agent != null ? agent : find("socket-shim", "ringway.jar");
    if (!Files.isRegularFile(agentJar)) {
      throw new ParameterException(
          command,
          agentJar
              + " is missing: build it with 'mvn package -Dquick -DskipTests', or name it with --agent");
    }
    return new Jvms(
        javaHome,
        agentJar,
        peers != null ? peers : find("benchmarks-peers", "ringway-benchmarks-peers.jar"),
        ringwayOptions);
  }

  /** The folder that holds this program's jar. */
  static Path home() {
    URI jar =
        URI.create(Benchmarks.class.getProtectionDomain().getCodeSource().getLocation().toString());
    return requireNonNull(Path.of(jar).getParent());
  }

  private static Path find(String module, String jar) {
    Path beside = home().resolve(jar);
    return Files.exists(beside)
        ? beside
        : home().resolve(Path.of("..", "..", module, "target", jar)).normalize();
  }
}
