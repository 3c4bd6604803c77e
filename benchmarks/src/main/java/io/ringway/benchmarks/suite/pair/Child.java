package io.ringway.benchmarks.suite.pair;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ringway.benchmarks.workload.Background;
import io.ringway.benchmarks.workload.Worker;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;

/** A running {@link Worker}. Every wait for it is bounded. */
final class Child {
  private static final long EXIT_SECONDS = 3;

  private final String role;
  private final Process process;
  private final Writer commands;
  private final Path log;

  /** Empty marks the end of the child's output. */
  private final BlockingQueue<Optional<String>> replies = new LinkedBlockingQueue<>();

  Child(String role, List<String> command, Path log) throws IOException {
    this.role = role;
    this.log = log;
    Files.writeString(log, "");
    process =
        new ProcessBuilder(command)
            .redirectError(ProcessBuilder.Redirect.appendTo(log.toFile()))
            .start();
    commands = process.outputWriter(UTF_8);
    Background.start(role + " output", this::readReplies);
  }

  String ask(String command, Duration patience) throws IOException, InterruptedException {
    try {
      commands.write(command + "\n");
      commands.flush();
    } catch (IOException e) {
      throw new IOException(lastWords(), e);
    }
    Optional<String> reply = replies.poll(patience.toNanos(), TimeUnit.NANOSECONDS);
    if (reply == null) {
      throw new IOException(
          "the " + role + " hung: no reply to '" + command + "' in " + patience.toSeconds() + " s");
    }
    if (reply.isEmpty()) {
      throw new IOException(lastWords());
    }
    return reply.get();
  }

  Proc.Reading reading() throws IOException {
    if (!process.isAlive()) {
      throw new IOException(lastWords());
    }
    return Proc.read(process.pid());
  }

  /** Its own process, and those that it has started. */
  LongStream pids() {
    return LongStream.concat(
        LongStream.of(process.pid()), process.descendants().mapToLong(ProcessHandle::pid));
  }

  void stop() throws InterruptedException {
    List<ProcessHandle> descendants = process.descendants().toList();
    process.destroy();
    if (!process.waitFor(EXIT_SECONDS, TimeUnit.SECONDS)) {
      process.destroyForcibly().waitFor();
    }
    descendants.forEach(ProcessHandle::destroyForcibly);
  }

  private void readReplies() {
    try (BufferedReader output = process.inputReader(UTF_8)) {
      for (String line; (line = output.readLine()) != null; ) {
        if (line.startsWith(Worker.REPLY)) {
          replies.add(Optional.of(line.substring(Worker.REPLY.length())));
        } else {
          Files.writeString(log, line + "\n", StandardOpenOption.APPEND);
        }
      }
    } catch (IOException stopped) {
      // Stopping the process closes its output under this thread.
    }
    replies.add(Optional.empty());
  }

  private String lastWords() throws IOException {
    String lastLine =
        new String(Files.readAllBytes(log), UTF_8)
            .lines()
            .filter(line -> !line.isBlank())
            .reduce("", (earlier, later) -> later);
    return "the " + role + " exited (" + log + "): " + lastLine;
  }
}
