package io.ringway.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.parser.SegmentFile;
import io.ringway.internal.stats.parser.Snapshot;
import io.ringway.internal.stats.parser.StatsFolder;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.opentest4j.TestAbortedException;

/** A folder outside the checkout in which to unpack the tarball and run commands. */
final class Sandbox implements AutoCloseable {
  private final Path folder;
  private final Duration lifetime;
  private final Map<String, String> environment = new LinkedHashMap<>();
  private final List<Process> started = new ArrayList<>();

  record Result(int status, String output, String errors) {}

  Sandbox(Path folder) {
    this(folder, Duration.ofMinutes(1));
  }

  /** A command that outlasts the lifetime is killed. */
  Sandbox(Path folder, Duration lifetime) {
    this.folder = folder;
    this.lifetime = lifetime;
    environment.put("RINGWAY_STATS_DIR", folder.resolve("stats").toString());
  }

  /** The java commands of the homes in TEST_JDKS, or else of the running JDK. */
  static Stream<Path> javas() {
    String homes = System.getenv().getOrDefault("TEST_JDKS", "");
    return homes.isBlank() ? Stream.of(java()) : javasOf(homes);
  }

  /** The java commands of the homes in TEST_OLD_JDKS. Having none skips a test, but fails in CI. */
  static List<Path> olderJavas() {
    List<Path> javas = javasOf(System.getenv().getOrDefault("TEST_OLD_JDKS", "")).toList();
    if (javas.isEmpty()) {
      throw lacking("the home of a JDK from 8 to 16 in TEST_OLD_JDKS");
    }
    return javas;
  }

  /** Finds a program on the PATH. Its absence skips a test, but fails in CI. */
  static Path tool(String name) {
    return path()
        .map(folder -> folder.resolve(name))
        .filter(Files::isExecutable)
        .findFirst()
        .orElseThrow(() -> lacking(name + " on the PATH"));
  }

  static Stream<Path> path() {
    return Arrays.stream(System.getenv("PATH").split(":")).map(Path::of).filter(Files::isDirectory);
  }

  private static RuntimeException lacking(String what) {
    String message = "this test needs " + what;
    return Boolean.parseBoolean(System.getenv("CI"))
        ? new IllegalStateException(message)
        : new TestAbortedException(message);
  }

  private static Stream<Path> javasOf(String homes) {
    return Arrays.stream(homes.split(":"))
        .filter(home -> !home.isBlank())
        .map(home -> Path.of(home.strip(), "bin/java"));
  }

  static Path java() {
    return Path.of(System.getProperty("java.home"), "bin/java");
  }

  void export(String name, Object value) {
    environment.put(name, value.toString());
  }

  /** Returns the top folder of the tarball, unpacked under a new folder of this name. */
  Path unpack(String name) throws Exception {
    Path parent = Files.createDirectory(folder.resolve(name));
    Path tarball = Path.of(System.getProperty("tarball"));
    assertThat(run("tar", "-xzf", tarball, "-C", parent).errors()).isEmpty();
    return parent.resolve(tarball.getFileName().toString().replace(".tar.gz", ""));
  }

  /** An executable jar that holds only these classes, the first of them its main class. */
  Path jarOf(Class<?>... classes) throws IOException {
    var manifest = new Manifest();
    manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
    manifest.getMainAttributes().putValue("Main-Class", classes[0].getName());
    Path jar = folder.resolve("my app.jar");
    try (var entries = new JarOutputStream(Files.newOutputStream(jar), manifest)) {
      for (Class<?> type : classes) {
        String name = type.getName().replace('.', '/') + ".class";
        entries.putNextEntry(new JarEntry(name));
        try (InputStream code = type.getClassLoader().getResourceAsStream(name)) {
          code.transferTo(entries);
        }
      }
    }
    return jar;
  }

  Result run(Object... command) throws Exception {
    return finish(start(command));
  }

  /** Returns the output of a command that must succeed. */
  String succeed(Object... command) throws Exception {
    Result result = run(command);
    assertThat(result.status()).as("%s: %s", List.of(command), result).isZero();
    return result.output();
  }

  Process start(Object... command) throws IOException {
    var builder = new ProcessBuilder(Arrays.stream(command).map(Object::toString).toList());
    builder.environment().keySet().removeIf(name -> name.matches("RINGWAY_.*|.*JAVA.*_OPTIONS"));
    builder.environment().putAll(environment);
    builder.directory(folder.toFile()).redirectError(errorsOf(started.size()).toFile());
    Process process = builder.start();
    started.add(process);
    CompletableFuture.delayedExecutor(lifetime.toSeconds(), TimeUnit.SECONDS)
        .execute(() -> kill(process));
    return process;
  }

  String nextLine(Process process) throws IOException {
    String line = process.inputReader().readLine();
    assertThat(line).as(errors(process)).isNotNull();
    return line;
  }

  /** Tells the process to stop, with a byte of input, and waits for its exit. */
  Result stop(Process process) throws Exception {
    try (OutputStream input = process.getOutputStream()) {
      input.write('\n');
    }
    return finish(process);
  }

  Result finish(Process process) throws Exception {
    String output = process.inputReader().lines().collect(Collectors.joining("\n"));
    return new Result(process.waitFor(), output, errors(process));
  }

  /** Waits until the counters of each JVM show that it has received a good deal over rings. */
  void awaitBytesOverRings(Process... ends) throws Exception {
    long deadline = System.nanoTime() + lifetime.toNanos() / 2;
    for (Process end : ends) {
      while (stats(end).total(Counter.RX_ACCELERATED_BYTES) < 100_000) {
        if (System.nanoTime() - deadline > 0) {
          throw new AssertionError("too few bytes came over rings: " + stats(end).rows());
        }
        Thread.sleep(20);
      }
    }
  }

  /** What the running JVM with this process's pid has published. */
  private Snapshot stats(Process process) throws IOException {
    List<Path> files = new StatsFolder(folder.resolve("stats")).files();
    Path file =
        files.stream()
            .filter(each -> StatsFolder.pidOf(each) == process.pid())
            .findAny()
            .orElseThrow();
    return SegmentFile.open(file).read();
  }

  private String errors(Process process) throws IOException {
    return Files.readString(errorsOf(started.indexOf(process)));
  }

  private Path errorsOf(int index) {
    return folder.resolve("errors-" + index);
  }

  @Override
  public void close() {
    started.forEach(Sandbox::kill);
  }

  private static void kill(Process process) {
    if (process.isAlive()) {
      List<ProcessHandle> descendants = process.descendants().toList();
      process.destroyForcibly().onExit().join();
      descendants.forEach(ProcessHandle::destroyForcibly);
    }
  }
}
