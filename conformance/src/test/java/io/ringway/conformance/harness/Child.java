package io.ringway.conformance.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * A running child JVM, spoken to by lines on its standard input and output. No wait outlasts the
 * child's lifetime, and a failed wait quotes its standard error.
 */
public final class Child implements AutoCloseable {
  static final String STATS_FOLDER = "stats";
  private static final int QUOTED_CHARS = 8_000;

  private final String name;
  private final Path folder;
  private final Process process;
  private final Writer input;
  private final Thread reaper = new Thread(this::kill);

  /** An empty element marks the end of the output. */
  private final BlockingQueue<Optional<String>> output = new LinkedBlockingQueue<>();

  private volatile boolean overdue;

  Child(String name, ProcessBuilder builder, Path folder, Duration lifetime) throws IOException {
    this.name = name;
    this.folder = folder;
    process = builder.redirectError(folder.resolve("stderr").toFile()).start();
    input = process.outputWriter(UTF_8);
    Runtime.getRuntime().addShutdownHook(reaper);
    CompletableFuture.delayedExecutor(lifetime.toMillis(), TimeUnit.MILLISECONDS)
        .execute(this::expire);
    Thread pump = new Thread(this::collectOutput, "output of " + process.pid());
    pump.setDaemon(true);
    pump.start();
  }

  public long pid() {
    return process.pid();
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  /** The child's working and temporary folder, which {@link #close} removes. */
  public Path folder() {
    return folder;
  }

  public Path statsFolder() {
    return folder.resolve(STATS_FOLDER);
  }

  public void send(Object line) throws IOException {
    try {
      input.write(line + "\n");
      input.flush();
    } catch (IOException e) {
      throw new IOException(describe("does not take input"), e);
    }
  }

  public String nextLine() throws IOException, InterruptedException {
    Optional<String> line = take();
    if (line.isEmpty()) {
      throw new AssertionError(describe("ended with status " + process.waitFor()));
    }
    return line.get();
  }

  public String ask(Object line) throws IOException, InterruptedException {
    send(line);
    return nextLine();
  }

  /** Ends the child's input, waits for it to succeed, and returns the output not yet read. */
  public List<String> finish() throws IOException, InterruptedException {
    input.close();
    List<String> lines = new ArrayList<>();
    for (Optional<String> line = take(); line.isPresent(); line = take()) {
      lines.add(line.get());
    }
    if (awaitExit() != 0) {
      throw new AssertionError(describe("ended with status " + awaitExit() + " after " + lines));
    }
    return lines;
  }

  public int awaitExit() throws InterruptedException {
    return process.waitFor();
  }

  /** Sends a signal, such as STOP or CONT. */
  public void signal(String signal) throws IOException {
    Command.run("sh", "-c", "kill -s " + signal + " " + pid());
  }

  /** Sends SIGKILL and waits until the process is gone. Its output stays readable. */
  public void kill() {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.toHandle().destroyForcibly();
    process.onExit().join();
  }

  public String standardError() throws IOException {
    return new String(Files.readAllBytes(folder.resolve("stderr")), UTF_8);
  }

  @Override
  public void close() throws IOException {
    kill();
    Runtime.getRuntime().removeShutdownHook(reaper);
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }

  private void expire() {
    if (process.isAlive()) {
      overdue = true;
      kill();
    }
  }

  private Optional<String> take() throws InterruptedException {
    Optional<String> line = output.take();
    if (line.isEmpty()) {
      output.add(line);
    }
    return line;
  }

  private void collectOutput() {
    try (BufferedReader lines = process.inputReader(UTF_8)) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        output.add(Optional.of(line));
      }
    } catch (IOException e) {
      output.add(Optional.of("unreadable output: " + e));
    }
    output.add(Optional.empty());
  }

  private String describe(String event) throws IOException {
    String errors = standardError();
    return "%s (pid %d%s) %s. Its standard error ends:%n%s"
        .formatted(
            name,
            pid(),
            overdue ? ", killed for running too long" : "",
            event,
            errors.substring(Math.max(0, errors.length() - QUOTED_CHARS)));
  }
}
