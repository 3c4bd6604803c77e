package io.ringway.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.internal.stats.parser.SegmentFile;
import io.ringway.internal.stats.parser.Snapshot;
import io.ringway.internal.stats.parser.StatsFolder;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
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
  private static final long LIFETIME_SECONDS = 60;

  private final Path folder;
  private final Map<String, String> environment = new LinkedHashMap<>();
  private final List<Process> started = new ArrayList<>();

  record Result(int status, String output, String errors) {}

  Sandbox(Path folder) {
    this.folder = folder;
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
      String message = "this test needs the home of a JDK from 8 to 16 in TEST_OLD_JDKS";
      throw Boolean.parseBoolean(System.getenv("CI"))
          ? new IllegalStateException(message)
          : new TestAbortedException(message);
    }
    return javas;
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

  Process start(Object... command) throws IOException {
    var builder = new ProcessBuilder(Arrays.stream(command).map(Object::toString).toList());
    builder.environment().keySet().removeIf(name -> name.matches("RINGWAY_.*|.*JAVA.*_OPTIONS"));
    builder.environment().putAll(environment);
    builder.directory(folder.toFile()).redirectError(errorsOf(started.size()).toFile());
    Process process = builder.start();
    started.add(process);
    CompletableFuture.delayedExecutor(LIFETIME_SECONDS, TimeUnit.SECONDS)
        .execute(process::destroyForcibly);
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

  /** What the running JVM with this process's pid has published. */
  Snapshot stats(Process process) throws IOException {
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
    started.forEach(process -> process.destroyForcibly().onExit().join());
  }
}
