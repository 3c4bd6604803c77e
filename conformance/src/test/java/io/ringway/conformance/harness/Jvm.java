package io.ringway.conformance.harness;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Describes a child JVM and starts it.
 *
 * <pre>{@code
 * try (Child server = Jvm.on(jdk).ringway().set("upgrade", "eager").start(EchoServer.class)) {
 *   int port = Integer.parseInt(server.nextLine());
 * }
 * }</pre>
 */
public final class Jvm {
  public static final String PROVIDER = "io.ringway.RingwaySelectorProvider";

  private final Jdk jdk;
  private final List<String> prefix = new ArrayList<>();
  private final List<String> options = new ArrayList<>();
  private final List<Path> jars = new ArrayList<>();
  private final Map<String, String> environment = new HashMap<>();
  private Duration lifetime = Duration.ofMinutes(5);
  private Integer uid;

  private Jvm(Jdk jdk) {
    this.jdk = jdk;
  }

  /** A plain JVM, with the tests' class path. */
  public static Jvm on(Jdk jdk) {
    return new Jvm(jdk);
  }

  /** Makes Ringway the JVM's provider. */
  public Jvm ringway() {
    return ringwayOnClassPath().option("-Djava.nio.channels.spi.SelectorProvider=" + PROVIDER);
  }

  /** Loads the agent, which alone reaches the sockets that use no provider. */
  public Jvm agent() {
    return option("-javaagent:" + Jars.ringway(), "--enable-native-access=ALL-UNNAMED");
  }

  /** Adds ringway.jar, but leaves the JDK's provider as the default. */
  public Jvm ringwayOnClassPath() {
    jars.add(Jars.ringway());
    return option("--enable-native-access=ALL-UNNAMED");
  }

  /** Gives a Ringway setting, named without its {@code ringway.} prefix. */
  public Jvm set(String setting, Object value) {
    return option("-Dringway." + setting + "=" + value);
  }

  public Jvm option(String... jvmOptions) {
    options.addAll(List.of(jvmOptions));
    return this;
  }

  public Jvm environment(String name, String value) {
    environment.put(name, value);
    return this;
  }

  /** Puts a command before {@code java}. It must exec, so that the child's pid is the JVM's. */
  public Jvm prefix(List<String> command) {
    prefix.addAll(command);
    return this;
  }

  public Jvm in(NetworkNamespace namespace) {
    return prefix(namespace.prefix());
  }

  /** Runs as another user, who gets copies of ringway.jar and the test classes and nothing else. */
  public Jvm asUser(int uid) {
    Prerequisite.run("the right to change user", "setpriv", "--reuid=" + uid, "true");
    this.uid = uid;
    return this;
  }

  /** The child is killed after this long, whatever the test is doing. */
  public Jvm lifetime(Duration lifetime) {
    this.lifetime = lifetime;
    return this;
  }

  public Child start(Class<?> main, Object... arguments) throws IOException {
    return start(main.getName(), arguments);
  }

  public Child start(String main, Object... arguments) throws IOException {
    Path folder = Files.createTempDirectory("ringway-test-");
    List<String> command = new ArrayList<>(prefix);
    if (uid != null) {
      command.addAll(List.of("setpriv", "--reuid=" + uid, "--regid=" + uid, "--clear-groups"));
    }
    command.add(jdk.java().toString());
    command.addAll(List.of("-XX:+UseSerialGC", "-XX:-UsePerfData", "-ea"));
    if (!Effort.full()) {
      command.add("-XX:TieredStopAtLevel=1"); // Short runs end before the optimiser has paid off.
    }
    command.add("-Djava.io.tmpdir=" + folder);
    command.add("-Dringway.stats.dir=" + folder.resolve(Child.STATS_FOLDER));
    command.addAll(options);
    command.addAll(List.of("-cp", uid == null ? sharedClassPath() : copiedClassPath(folder), main));
    for (Object argument : arguments) {
      command.add(argument.toString());
    }
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().keySet().removeIf(name -> name.startsWith("RINGWAY_"));
    builder.environment().putAll(environment);
    return new Child(main, builder, folder, lifetime);
  }

  private String sharedClassPath() {
    List<String> entries = new ArrayList<>(jars.stream().map(Path::toString).toList());
    entries.add(System.getProperty("java.class.path"));
    return String.join(File.pathSeparator, entries);
  }

  private String copiedClassPath(Path folder) throws IOException {
    List<Path> sources = new ArrayList<>(jars);
    sources.add(Jars.built("conformance/target/test-classes"));
    List<String> entries = new ArrayList<>();
    for (Path source : sources) {
      Command.run("cp", "-r", source.toString(), folder.toString());
      entries.add(folder.resolve(source.getFileName()).toString());
    }
    Command.run("chown", "-R", uid + ":" + uid, folder.toString());
    return String.join(File.pathSeparator, entries);
  }
}
