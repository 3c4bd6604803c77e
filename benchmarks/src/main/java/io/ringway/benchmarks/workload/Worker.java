package io.ringway.benchmarks.workload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;

/**
 * The main class of a child JVM: one end of a workload, driven by lines on standard input. Each
 * command gets one line in reply, and the end of input ends the process.
 *
 * <pre>
 * arguments       WORKLOAD_CLASS SHAPE SCRATCH_FOLDER
 * serve           starts the server; replies with its address
 * open, shut      lets a spinning server spin, or makes it sleep
 * connect ADDRESS connects the client
 * run LOAD        replies when the load is over
 * result          replies with the last load's result
 * </pre>
 */
public final class Worker {
  /** Sets replies apart from whatever else the JVM prints. */
  public static final String REPLY = "reply: ";

  private final Workload workload;
  private final Shape shape;
  private final Path scratch;
  private final Gate gate = new Gate();
  private @Nullable Client client;
  private @Nullable Result result;

  private Worker(Workload workload, Shape shape, Path scratch) {
    this.workload = workload;
    this.shape = shape;
    this.scratch = scratch;
  }

  public static void main(String[] args) throws Exception {
    PrintStream replies = System.out;
    System.setOut(System.err);
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, failure) -> {
          failure.printStackTrace();
          System.err.println(failure.getMessage());
          Runtime.getRuntime().halt(1);
        });
    Workload workload =
        Class.forName(args[0]).asSubclass(Workload.class).getConstructor().newInstance();
    Worker worker = new Worker(workload, Shape.decode(args[1]), Path.of(args[2]));
    // Commands run on another thread, so that a hung one cannot outlive the parent.
    BlockingQueue<String> commands = new LinkedBlockingQueue<>();
    Background.start(
        "workload",
        () -> {
          while (true) {
            String command = commands.take();
            try {
              replies.println(REPLY + worker.obey(command));
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          }
        });
    new BufferedReader(new InputStreamReader(System.in, UTF_8)).lines().forEach(commands::add);
    System.exit(0);
  }

  /** The start of a command that launches another JVM with this one's options. */
  public static List<String> sameJava() {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    return command;
  }

  private String obey(String command) throws Exception {
    String[] words = command.split(" ", 2);
    switch (words[0]) {
      case "serve" -> {
        return workload.serve(shape, scratch, gate);
      }
      case "result" -> {
        return requireNonNull(result).encode();
      }
      case "open" -> gate.setOpen(true);
      case "shut" -> gate.setOpen(false);
      case "connect" -> client = workload.connect(shape, scratch, words[1]);
      case "run" -> result = requireNonNull(client).run(Load.decode(words[1]));
      default -> throw new IllegalArgumentException("unknown command: " + command);
    }
    return "";
  }
}
